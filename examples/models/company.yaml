# A model for an RDF graph of a company's staff, products and suppliers (CK25, by eccenca).
# Classes are types, and a subclass (hardware, service) has a relation to its wider class.
# A property with several values is a link type. `askgraph describe` lists them all.
version: 1

types:
  employee:
    words: [person, staff member, colleague]
    attributes:
      address_text: {label: address}
    relations:
      member_of: {label: department}
      manager: {words: [boss]}

  product:
    words: [item]
    hide: [name]                     # the label repeats it, after the product's id
    attributes:
      weight_g: {label: weight, unit: g}
      width_mm: {label: width}
      depth_mm: {label: depth}
      height_mm: {label: height}
      reliability_index: {words: [reliability]}
    measures:
      density: weight_g / (width_mm * depth_mm * height_mm)
      base area: width_mm * depth_mm
    adjectives: {expensive: price.amount, heavy: weight_g, reliable: reliability_index}

  # A subclass repeats the attributes of its members, and these are already the product's.
  hardware:
    hide: [label, name, weight_g, width_mm, depth_mm, height_mm, reliability_index]
  service:
    hide: [name]
    adjectives: {expensive: product.price.amount}

  product_category: {label: category}

  supplier:
    hide: [name, country, address_country_code]   # `country` is missing for some suppliers
    attributes:
      address_country: {label: country}
      address_locality: {label: city}
      lat: {label: latitude}
      long: {label: longitude}

  # A link's relation names the thing that it leads to: "the experts of a category".
  area_of_expertise_link:
    label: skill entry
    words: [expertise]
    relations:
      employee: {label: expert}
  category_link: {label: classification}
  compatible_product_link:
    label: compatibility
    relations:
      compatible_product: {words: [alternative, alternative product]}

verbs:
  - {words: [supply, deliver], event: product, subject: supplier, object: self}
  - {words: [work], event: employee, subject: self, in: member_of}
  - words: [specialise, specialize]
    event: area_of_expertise_link
    subject: employee
    in: area_of_expertise

aliases:
  United States: [US, USA]
