# A model for a file of `subject|relation|object` triples about films.
# Each relation is a link type with the relations `subject` and `object`.
# examples/models/northwind.yaml explains verbs.
version: 1

types:
  # `from` gathers the ends of relations into one type. The subjects of the other relations
  # follow, because they were found to be the same things.
  movie:
    words: [film]
    from: [directed_by.subject]

  # One person may act, direct and write, so three ends make one type...
  person:
    from: [starred_actors.object, directed_by.object, written_by.object]

  # ...and a relation's words say in which role: "the director of Alien".
  starred_actors:
    label: cast entry
    relations:
      object: {label: actor, words: [star, actress]}
  directed_by:
    label: direction credit
    relations:
      object: {label: director}
  written_by:
    label: script credit
    relations:
      object: {label: writer, words: [screenwriter, scriptwriter, author]}

  has_genre: {label: genre entry}
  in_language: {label: language entry}
  genre:
    words: [type, kind]
    from: [has_genre.object]
  language:
    words: [main language, primary language]
    from: [in_language.object]

  # An object that is always a number is the link's `value`.
  release_year:
    label: launch
    attributes:
      value: {label: release year, words: [year, release date]}

verbs:
  - {words: [star in, act in, appear in], event: starred_actors, subject: object, object: subject}
  - {words: [direct], event: directed_by, subject: object, object: subject}
  - {words: [write, write screenplay for, write script for], event: written_by, subject: object, object: subject}
  - {words: [release, come out], event: release_year, object: subject, subject: subject}
