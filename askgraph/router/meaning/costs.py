"""Every cost in the grammar. A reading's cost is the sum of those that it incurs.

Only differences matter. Readings that cost less than MARGIN more than the cheapest are rivals:
all are evaluated, and they must agree.
"""

MARGIN = 1.0
WIDE_BEAM = 8.0  # a phrase's readings that cost this much more than its cheapest are dropped
BEAM = 4.5  # a phrase's readings that cost this much more than a like one are dropped
BEAM_WIDTH = 4  # at most this many like readings of a phrase are kept
STRAIN = 3.5  # a reading that costs more than this for each thing it mentions is far-fetched
MAX_SENSES = 10  # of one word: those nearest to the question's other things are kept
MAX_RIVALS = 8  # that a refusal offers
MAX_EVALUATED = 40  # a question with more rivals than this is refused
MAX_WORK = 35_000  # steps for one question. To apply a rule is a step,
WAY = 0.3  # and to find one way of laying a rule over some words is this much of one.
WORD = 40  # To look a word up takes this many from the budget of the whole call.
LONG = 26  # In a question of more words than this, plans are deeper and each step counts as more.
MAX_TOKENS = 80

# An answer is given with a doubt where
DOUBT = 2.7  # its reading costs more than this for each thing it mentions,
EMPTY_DOUBT = 1.2  # or more than this, and nothing matches,
CLOSE = 1.55  # or a reading that costs less than this more gives other rows.

# Words to things
MENTION = 0.5  # each mention, so that one long name beats two short ones
FIT = (0.0, 1.0, 1.6, 3.5)  # by how much of a name was said: whole, short, part, piece
DERIVED = 1.0  # "founder" for "founded by"
SYNONYM = 1.5
ALIAS = 0.3  # "French" for France
INFLECTED = 0.6  # "beverage" for Beverages
SHORT_NAME = 2.0  # "Alfreds" for Alfreds Futterkiste
COMMON_WORD = 4.0  # a value that is also a word of the grammar or the schema
INSIDE_NAME = 3.0  # any other sense of words that together spell a value
INSIDE_TERM = 2.0  # a sense of words that together are a name in the schema
NOT_A_NAME = 1.0  # a value that is not its entity's name
STRAY_VALUE = 3.0  # a value that another attribute has in a hundred times as many rows
LIKE_ATTRIBUTE = 0.2  # a value that only a like attribute holds
UNKNOWN_VALUE = 4.0
KNOWN_AS_TEXT = 16.0  # a word that has a sense, taken as mere letters
FACET = 2.0  # an attribute's values taken as things: "countries with..."
LINK_TYPE = 5.0  # a type that only links others, where the words also name something else
BESIDE_TYPE = 4.0  # a part of an attribute's name, where the words are a type's whole name
FOREIGN_KEY = 1.4  # a reference taken as a plain attribute
NOT_A_PERSON = 4.0  # "who" for something else

# Verbs
LIGHT_VERB = 1.0
LIGHT_BESIDE_FRAME = 3.0  # a verb taken as light though the schema has a sense for it
NAMED_VERB = 0.5  # a verb found through a name in the schema
RECORDED_VERB = 1.0  # a verb found through a noun that English has for it
ROLE_MISSED = 3.0  # a path that does not take the role, or use the attribute, that was named
ROLE_CROSSED = 6.0  # a path that goes against that role: "from" a destination

# Unspoken joins
TO_ONE = 2.5
TO_MANY = 3.5
OUT_OF_LINK = 1.2  # in place of TO_ONE, on the way through a type that only links two others
ONE_IN_SHEET = 1.0  # these two are for things drawn out of a sheet, which its owner sees as one
MANY_IN_SHEET = 2.5
SHARED_PARENT = 7.0  # up to a parent and down to its other children
MAX_PATH = 6
LONGEST_JOIN = 20.0  # a costlier join must be spelt out
PATH_BEAM = 4.0
NOT_DEFAULT = 3.0  # another date or place than the type's default
SAME_VALUE = 2.0  # a join on like attributes, not along a relation

# Shapes of phrase
PRECEDENCE = 3.5  # a frame is the reading unless another costs this much less
HIGH_ATTACHMENT = 1.8  # a modifier that skips a nearer phrase
HIGH_OF = 5.4  # the same for "of", which hardly ever does
UNSHARED = 4.0  # a trailing modifier that only the last of a list takes
UNUSUAL = 1.5  # a construction that a commoner one overlaps
LOOSE = 3.0  # a construction with its linking words left out
RARE = 4.5  # a construction that is both unusual and loose
UNLIKELY = 6.0  # a reading that the choice of words speaks against
FAULT = 1.0  # a reading that ends in a refusal
