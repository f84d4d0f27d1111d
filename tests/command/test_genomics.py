"""Genomics files, as tabix and bcftools read them once they are sorted."""

import random

import pytest
from processes import output_of, shell

# Not the order that the type would give with no header.
CONTIGS = ["chrM", "chr2", "chr10", "chrX", "chr1", "chrUn_KI270302v1"]
PLAIN_ORDER = ["chr1", "chr2", "chr10", "chrX", "chrM", "chrUn_KI270302v1"]
VCF_TOP = (
    "##fileformat=VCFv4.2\n"
    + "".join(f"##contig=<ID={name},length=900000>\n" for name in CONTIGS)
    + '##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">\n'
    + "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tNA1\n"
)
SAM_TOP = "@HD\tVN:1.6\tSO:coordinate\n" + "".join(
    f"@SQ\tSN:{name}\tLN:900000\n" for name in CONTIGS
)
FILES = {
    "vcf": (VCF_TOP, "{0}\t{1}\tv{2}\tA\tC\t.\t.\t.\tGT\t0/1\n", CONTIGS),
    "sam": (SAM_TOP, 'r{2}\t0\t{0}\t{1}\t60\t1M\t*\t0\t0\tA\t"\n', CONTIGS),
    "gff": ("##gff-version 3\n", "{0}\tsrc\tgene\t{1}\t{1}\t.\t+\t.\tID=g{2}\n", PLAIN_ORDER),
    "gtf": ("", '{0}\tsrc\texon\t{1}\t{1}\t.\t-\t0\tgene_id "g{2}";\n', PLAIN_ORDER),
    "bed": ("#made up\n", '{0}\t{1}\t{3}\t"p{2}\n', PLAIN_ORDER),
}


def write_shuffled(path):
    """Returns the top, and each record in order with its chromosome and position."""
    top, line, order = FILES[path.suffix[1:]]
    draw = random.Random(1)
    places = [(draw.choice(CONTIGS), draw.randrange(1, 3000) * 100) for _ in range(6000)]
    records = [(c, at, line.format(c, at, i, at + 1)) for i, (c, at) in enumerate(places)]
    path.write_text(top + "".join(text for _, _, text in records))
    return top, sorted(records, key=lambda record: (order.index(record[0]), record[1]))


@pytest.mark.parametrize("kind", FILES)
def test_tabix_indexes_the_output_and_finds_a_region(any_rowsort, tmp_path, kind):
    def run(line):
        return output_of(shell(any_rowsort, tmp_path, line)).decode()

    top, records = write_shuffled(tmp_path / f"in.{kind}")
    preset = "gff" if kind == "gtf" else kind
    run(f"rowsort in.{kind} -o out.{kind}.gz && tabix -p {preset} out.{kind}.gz")
    assert run(f"gzip -dc out.{kind}.gz") == top + "".join(text for _, _, text in records)
    region = "".join(text for c, at, text in records if c == "chr10" and 5050 < at < 90050)
    assert region.count("\n") > 100
    assert run(f"tabix out.{kind}.gz chr10:5050-90050") == region
    run(f"rowsort --check out.{kind}.gz")


def test_bcftools_indexes_the_output_and_finds_a_region(rowsort, tmp_path):
    _, records = write_shuffled(tmp_path / "in.vcf")
    line = (
        "rowsort in.vcf -o o.vcf.gz && bcftools index o.vcf.gz && bcftools view -Hr chrX o.vcf.gz"
    )
    found = output_of(shell(rowsort, tmp_path, line)).decode()
    assert found == "".join(text for c, _, text in records if c == "chrX")


@pytest.mark.parametrize("size", [5, 40])
@pytest.mark.parametrize(
    "line",
    [
        "rowsort -S 32M a.gff",
        "cat a.gff | rowsort -S 32M",
        "cat a.gff | rowsort -S 32M --limit 2",
        "gzip -1 a.gff; rowsort -S 32M a.gff.gz",
    ],
)
def test_a_sequence_may_be_longer_than_a_row(rowsort, tmp_path, line, size):
    features = [f"c\ts\tgene\t{at}\t9\t.\t+\t.\t.\n" for at in (1, 2)]
    fasta = f"##FASTA\n>c\n{'ACGT' * 250_000 * size}\n>d\n" + "ACGT\n" * 3000
    (tmp_path / "a.gff").write_text("".join(features[::-1]) + fasta)
    is_right = output_of(shell(rowsort, tmp_path, line)).decode() == "".join(features) + fasta
    assert is_right


def test_bedtools_takes_the_output_for_sorted(rowsort, tmp_path):
    rows = ["chr1\t5\t90\n", "1\t6\t7\n", "chrMT\t1\t2\n", "chrM\t2\t3\n", "chr1\t5\t9\n"]
    (tmp_path / "a.bed").write_text("".join(rows * 2))
    merged = output_of(shell(rowsort, tmp_path, "rowsort a.bed | bedtools merge -i -"))
    assert merged == b"1\t6\t7\nchr1\t5\t90\nchrM\t2\t3\nchrMT\t1\t2\n"
