"""The command behind tools/fuzz."""

import argparse
import contextlib
import faulthandler
import secrets
import signal
import time
from pathlib import Path

from fuzzing import MODULES, Target, target_named, verdicts

HANG_SECONDS = 20  # of CPU time for one input


def fuzz(target: Target, seed: int, seconds: float, path: Path) -> None:
    print(f"Seed {seed}. A failure leaves its input in {path}.", flush=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    faulthandler.register(signal.SIGPROF, chain=True)  # shows the stack, and ends the process
    started, accepted, refused = time.process_time(), 0, 0
    signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
    for verdict in verdicts(target, seed, path):
        signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
        accepted, refused = accepted + verdict, refused + (not verdict)
        if (spent := time.process_time() - started) >= seconds:
            break
    path.unlink()
    print(f"No failure in {spent:.0f} s of CPU time: {accepted:,} accepted, {refused:,} refused.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/fuzz")
    parser.add_argument("target", choices=MODULES)
    parser.add_argument("seconds", nargs="?", type=float, default=60)
    parser.add_argument("--seed", type=int, default=secrets.randbits(32))
    parser.add_argument("--replay", type=Path, metavar="FILE")
    options = parser.parse_args()
    target = target_named(options.target)
    if options.target == "pt":
        with contextlib.suppress(ImportError):
            import torch  # noqa: F401  (the target's oracle)
    faulthandler.enable()
    if options.replay:
        print("Rightly", "accepted." if target.check(options.replay) else "refused.")
    else:
        path = Path("build/fuzz", f"{options.target}-{options.seed}{target.SUFFIX}")
        fuzz(target, options.seed, options.seconds, path)


main()
