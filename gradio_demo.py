"""Starts the desk: `python gradio_demo.py [--port P]` is `specdesk serve [--port P]`."""

import sys

if __name__ == "__main__":
    from app.cli import main

    sys.exit(main(["serve", *sys.argv[1:]]))
