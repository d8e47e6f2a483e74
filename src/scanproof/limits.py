"""How much input is accepted. docs/inputs.md lists these for users."""

MAX_FILE_BYTES = 2 * 1024**3
# Of one zip or mail, with all that lies inside it. Together they may be as large as one file.
MAX_MEMBERS, MAX_NESTING = 1_000, 3
MAX_MAIL_BYTES = 200 * 1024**2  # a mail is read into memory
MAX_PAGES = 5_000
# A4 at 1200 dpi has 139 million, and Pillow itself refuses 179 million.
MAX_IMAGE_PIXELS = 175_000_000
# A till roll of five metres. At the budget below, this also keeps a side within OpenCV's 32,767.
MAX_SIDE_RATIO = 64
# Larger pages are reduced as they are read. This is A4 at about 400 dpi.
PAGE_PIXEL_BUDGET = 16_000_000
# `compare` goes beyond that for small print on a large sheet. This is A0 at 200 dpi.
LARGE_SHEET_PIXEL_BUDGET = 64_000_000
# `inspect` needs the stored pixels, so it reduces later. A 50-megapixel photo stays as it is.
INSPECTED_PIXEL_BUDGET = 52_000_000
MAX_TASK_SECONDS = 180
MAX_CONVERSION_SECONDS = 120
MAX_ARCHIVE_WAIT_SECONDS = 120  # for another writer
MAX_UPLOAD_BYTES = 500 * 1024**2  # in one request to `serve`
MAX_WAITING_CHECKS = 32
MAX_LABELS_BYTES = 10_000_000
MAX_REFERENCE_FILES = 5_000
MAX_LANGUAGE_CHARACTERS = 20_000_000  # the rest of a sample text is not read
MAX_PAGES_BY_WORDING = 100  # aligning two texts takes the square of their length
