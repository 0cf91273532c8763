# A model for tables of US geography that have no keys and repeat their rows.
# It shows how to make types. examples/models/northwind.yaml explains measures and verbs.
version: 1

types:
  # `from` makes a type of the distinct rows of some columns.
  country:
    from: [{table: state, columns: {name: country_name}}]

  state:
    size: area                       # "the largest state"
    place: country
    attributes:
      population: {words: [people, inhabitants, citizens, residents]}
      area: {words: [size], unit: square miles}
      density: {words: [population density]}
    relations:
      country: {to: country, columns: [country_name]}
      capital: false
    adjectives: {populous: population, dense: density}
    hide: [capital]                  # the `capital` type below stands for it

  city:
    words: [town]
    key: [city_name, state_name]
    size: population
    place: state
    attributes:
      population: {words: [people, inhabitants, citizens, residents, size]}
    conditions:
      major: {is: population > 150000, words: [big, large]}
    hide: [country_name]
    relations: {country: false}

  # A relation may join on several columns.
  capital:
    words: [capital city]
    from: [{table: state, columns: {name: capital, state_name: state_name}}]
    key: state_name
    name: name
    size: city.population
    measures:
      population: {is: city.population, words: [size, people]}
    place: state
    relations:
      state: {to: state, columns: [state_name]}
      city: {to: city, columns: [name, state_name], one_to_one: true}

  # The table `river` has a row for each river and state. That is two types: the rivers
  # themselves, and the link between a river and a state.
  river:
    from: [{table: river, columns: [river_name, length]}]
    key: river_name
    size: length
    attributes:
      length: {unit: miles}
    conditions:
      major: {is: length > 750, words: [big]}
  river_course:
    from: [{table: river, columns: [river_name, traverse]}]
    relations:
      river: {to: river, columns: [river_name]}
      state: {to: state, columns: [traverse]}

  # Several entries of `from` are put one below the other.
  point:
    words: [spot, place]
    from:
      - {table: highlow, columns: {name: highest_point, elevation: highest_elevation, state_name: state_name}}
      - {table: highlow, columns: {name: lowest_point, elevation: lowest_elevation, state_name: state_name}}
    place: state
    attributes:
      elevation: {words: [height]}
    relations:
      state: {to: state, columns: [state_name]}
  highlow: {hide: true}

  mountain:
    words: [peak]
    size: mountain_altitude
    place: state
    attributes:
      mountain_altitude: {words: [height]}
    hide: [country_name]
    relations: {country: false}

  lake:
    place: state
    conditions:
      major: area > 750
    relations: {country: false}
    hide: [country_name]

  # A relation's words name the thing that it leads to: "the neighbors of Ohio".
  border_info:
    label: state pair
    relations:
      neighbor:
        to: state
        columns: [border]
        words: [neighboring state, adjacent state, bordering state, surrounding state]

verbs:
  - words: [border, neighbor, adjoin, surround, next to, adjacent to]
    event: border_info
    subject: state
    object: neighbor
  - words: [run through, flow through, pass through, go through, traverse, cross, cross over, wash]
    event: river_course
    subject: river
    object: state

aliases:
  usa: [us, united states, america]
