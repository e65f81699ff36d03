from .agreement import Agreement as Agreement
from .agreement import coder_agreement as coder_agreement
from .codes import with_codes as with_codes
from .examples import format_examples as format_examples
from .examples import write_examples as write_examples
from .page import too_large as too_large
from .page import write_explorer as write_explorer
from .picks import read_picks as read_picks
