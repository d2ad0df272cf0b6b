from .checking import compare as compare
from .exchange import from_r as from_r
from .exchange import to_r as to_r
from .process import RNotFound as RNotFound
from .rds import read_rds as read_rds
from .rds import write_rds as write_rds
