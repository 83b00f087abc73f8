"""Which file is which, what equipment they are about, and whether they belong together."""

from core.review.triage.outcome import Triage, triage
from core.review.triage.page_choice import pages_to_read
from core.review.triage.roles import Reading, Upload, read_upload

__all__ = ["Reading", "Triage", "Upload", "pages_to_read", "read_upload", "triage"]
