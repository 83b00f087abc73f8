"""A language model behind Azure OpenAI or any compatible endpoint.

Importing this package loads pydantic; `openai` is loaded by the first request.
"""

from services.model.client import Model, check_endpoint
from services.model.errors import ModelError

__all__ = ["Model", "ModelError", "check_endpoint"]
