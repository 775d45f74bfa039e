"""The entry point. It imports nothing at its top, so that Ctrl-C during start-up is as quiet as later."""


def main() -> None:
    try:
        from workstation.cli.main import main as run

        run()
    except KeyboardInterrupt:
        raise SystemExit(130) from None


if __name__ == "__main__":
    main()
