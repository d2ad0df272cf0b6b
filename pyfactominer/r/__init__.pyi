from .checking.compare import compare as compare
from .live.exchange import from_r as from_r
from .live.exchange import to_r as to_r
from .live.process import RNotFound as RNotFound
from .rds.files import read_rds as read_rds
from .rds.files import write_rds as write_rds
