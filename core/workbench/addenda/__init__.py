"""An addendum overrides what it revises. What cannot be applied is put before the reviewer."""
