/* A stand-in with the signatures of Everything's SDK. It knows three files and a folder. */
#include <stdint.h>
#include <unistd.h>
#include <wchar.h>

typedef uint32_t DWORD;
typedef int32_t BOOL;

static wchar_t search[256], echo[400], deep[400];
static DWORD max, offset, sort, flags, error;
static BOOL path, match_case, word, regex;

void Everything_SetSearchW(const wchar_t *text) { wcsncpy(search, text, 255); }
void Everything_SetMatchPath(BOOL on) { path = on; }
void Everything_SetMatchCase(BOOL on) { match_case = on; }
void Everything_SetMatchWholeWord(BOOL on) { word = on; }
void Everything_SetRegex(BOOL on) { regex = on; }
void Everything_SetMax(DWORD value) { max = value; }
void Everything_SetOffset(DWORD value) { offset = value; }
void Everything_SetSort(DWORD value) { sort = value; }
void Everything_SetRequestFlags(DWORD value) { flags = value; }
void Everything_Reset(void) { max = offset = sort = flags = error = 0; }
void Everything_CleanUp(void) {}
BOOL Everything_IsDBLoaded(void) { return 1; }
DWORD Everything_GetLastError(void) { return error; }
DWORD Everything_GetTotResults(void) { return 4; }
DWORD Everything_GetNumResults(void) { return 4 - offset < max ? 4 - offset : max; }
DWORD Everything_GetResultListSort(void) { return sort; }
BOOL Everything_IsFolderResult(DWORD row) { return row + offset == 3; }

BOOL Everything_QueryW(BOOL wait) {
    if (!wcscmp(search, L"hang")) sleep(60);
    error = !wait ? 7 : !wcscmp(search, L"stopped") ? 2 : 0;
    swprintf(echo, 400, L"C:\\echo\\%u %d%d%d%d %ls", sort, path, match_case, word, regex, search);
    swprintf(deep, 400, L"C:\\%0300d\\deep.pdf", 0);
    return !error;
}

DWORD Everything_GetResultFullPathNameW(DWORD row, wchar_t *buffer, DWORD room) {
    const wchar_t *paths[] = {echo, L"C:\\M\u00fcller\\big.pdf", deep, L"C:\\Jobs"};
    wcsncpy(buffer, paths[row + offset], room - 1);
    return wcslen(buffer);
}

static BOOL give(DWORD flag, uint64_t value, uint64_t *out) {
    *out = value;
    return (flags & flag) != 0;
}

BOOL Everything_GetResultSize(DWORD row, uint64_t *out) {
    return give(0x10, row + offset == 3 ? UINT64_MAX : 5000000000, out);
}
/* 2021-01-01 00:00 UTC, and a day before it. */
BOOL Everything_GetResultDateModified(DWORD row, uint64_t *out) { return give(0x40, 132539328000000000, out); }
BOOL Everything_GetResultDateCreated(DWORD row, uint64_t *out) { return give(0x20, 132538464000000000, out); }
BOOL Everything_GetResultDateAccessed(DWORD row, uint64_t *out) { return give(0x80, UINT64_MAX, out); }
