"""One and two threads must write the same bytes."""

from harness import SHIPPED_SCENES, Check


def validate(harness):
    checks = []
    for name, spacing in (("dam_break_2d", 0.004), ("dam_break_3d", 0.05)):
        written = []
        for threads in (1, 2):
            run = harness.run(
                SHIPPED_SCENES / f"{name}.toml", f"sph.spacing={spacing}", "time.end=0.5", threads=threads
            )
            files = [run.folder / "probes.csv", *sorted(run.folder.rglob("*.vtu"))]
            written.append([file.read_bytes() for file in files])
        differing = sum(one != two for one, two in zip(*written, strict=True))
        checks.append(Check(f"{name}, share of {len(files)} files that differ", differing / len(files), 0))
    return checks
