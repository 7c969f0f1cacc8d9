"""The whole `bandhop build` in a fresh process, from the file to the saved catalogue."""

from benchmarks import peers
from benchmarks.inputs import configure
from benchmarks.measure import bandhop
from benchmarks.report import duration, megabytes, row, under


def run(inputs):
    folder, base = inputs.build(inputs.scale)
    theirs = peers.all_pairs_seconds(folder)
    best = min(theirs, key=theirs.get)
    ratio, work = base.seconds / theirs[best], f"Scale {inputs.scale:g}"
    peer = f"{best}, the neighbours alone: {duration(theirs[best])}"
    yield row(work, f"{duration(base.seconds)} ({ratio:.1f}x)", peer, "at most 3x the peer", ratio <= 3)
    yield under(f"{work}, peak memory", base.peak, 1.5e9, megabytes)

    for scale in (scale for scale in inputs.scales if scale != inputs.scale):
        usage, most = inputs.build(scale)[1], 2 * scale / inputs.scale
        ratio, target = usage.seconds / base.seconds, f"at most {most:g}x scale {inputs.scale:g}"
        yield row(f"Scale {scale:g}", f"{duration(usage.seconds)} ({ratio:.1f}x)", "", target, ratio <= most)
        yield under(f"Scale {scale:g}, peak memory", usage.peak, 4e9, megabytes)

    configure(empty := inputs.new_folder())
    first = bandhop("similar", "Interpol", cwd=empty)
    yield row(
        "First use: build the starter and answer", f"{duration(first.seconds)}, {megabytes(first.peak)}"
    )
