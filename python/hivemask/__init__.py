"""Masks personal data in lists, arrays and data frames, with the same results as in Hive.

>>> import hivemask
>>> hivemask.mask_phone(["13428282152", None])
['134****2152', None]
"""

from ._functions import *  # noqa: F403
from ._library import HivemaskError as HivemaskError
from ._library import version as _version
from ._tables import apply as apply

__version__ = _version()
