"""`specdesk serve`"""

from argparse import ArgumentParser


def serve(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument(
        "--host", default="127.0.0.1", help="default: this computer alone; others need a login"
    )
    parser.add_argument("--port", type=int, help="default: 7860, or the next that is free")
    args = parser.parse_args(argv)
    if args.port is not None and not 0 <= args.port <= 65535:
        parser.error("--port takes a number from 0 to 65535")
    from app import server

    server.serve(args.host, args.port)
    return 0
