"""The user's Word library."""

from datetime import datetime
from urllib.parse import quote

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from app.api.common import ERRORS, Caller, TheDesk
from app.library import open_library

DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"

router = APIRouter(tags=["Documents"], responses=ERRORS)


class Document(BaseModel):
    filename: str
    path: str = Field(description="On the server.")
    size: int
    modified: datetime


class Documents(BaseModel):
    total: int
    documents: list[Document] = Field(description="The newest first.")
    deleted: list[str] = Field(description="The names that can be restored.")


@router.get("/documents", response_model=Documents)
def list_documents(user: Caller, desk: TheDesk) -> object:
    """The documents of your Word library."""
    return open_library(desk.store, desk.settings.home, user.id).as_json()


@router.get("/documents/{filename}", include_in_schema=False)
def download_document(filename: str, user: Caller, desk: TheDesk) -> Response:
    library = open_library(desk.store, desk.settings.home, user.id)
    name = quote(library.entry(filename).filename)
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{name}",
        "Cache-Control": "no-store",
    }
    return Response(library.read(filename), media_type=DOCX, headers=headers)
