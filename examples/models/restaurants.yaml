# Two restaurant guides that overlap. It names the roles of their fields, and nothing else.
version: 1

matching:
  restaurants:
    sources: [fodors, zagats]
    name: name
    phone: phone
    address: addr
    place: city
