from .adapters.header import Header as Header
from .arrays import evaluate as evaluate
from .judgement import Judgement as Judgement
from .judging import judge as judge
from .rules.ranking import Rank as Rank
from .rules.ranking import Strength as Strength
from .rules.ranking import high_hand as high_hand
from .rules.variant import Variant as Variant
