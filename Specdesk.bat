@echo off
rem Double-click to start the desk. The first start installs what it needs into .venv.
setlocal
title Specdesk
pushd "%~dp0"

where uv >nul 2>nul
if errorlevel 1 goto without_uv
uv run --no-dev specdesk serve %*
goto finished

:without_uv
if exist .venv\Scripts\python.exe goto install
set "PYTHON=python"
where py >nul 2>nul && set "PYTHON=py -3"
%PYTHON% -c "import sys; sys.exit(sys.version_info < (3, 11))" >nul 2>nul
if errorlevel 1 goto no_python
%PYTHON% -m venv .venv
if errorlevel 1 goto finished

:install
rem The copy records a finished install, so one that was cut short or is out of date runs again.
fc /b requirements.txt .venv\requirements.txt >nul 2>nul
if not errorlevel 1 goto start
echo Installing Specdesk. This takes a few minutes, once.
.venv\Scripts\python.exe -m pip install --quiet -r requirements.txt
if errorlevel 1 goto finished
copy /y requirements.txt .venv\requirements.txt >nul

:start
.venv\Scripts\python.exe gradio_demo.py %*
goto finished

:no_python
echo Specdesk needs uv, or Python 3.11 or later, and found neither.
echo Run "winget install astral-sh.uv" in a terminal, then double-click this file again.
pause
exit /b 1

:finished
if errorlevel 1 pause
popd
