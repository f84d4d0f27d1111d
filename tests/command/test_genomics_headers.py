"""What headers declare is kept, united and true, as the field's own tools judge it."""

import pytest
from processes import contents, error_of, output_of, shell

COLUMNS = "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
SQ = "@SQ\tSN:c2\tLN:900\n@SQ\tSN:c1\tLN:900\n"
GFF = "##gff-version 3\n"


def variant(contig, at, info="."):
    return f"{contig}\t{at}\t.\tA\tC\t.\t.\t{info}\n"


def info(name, kind="Integer", text="x"):
    return f'##INFO=<ID={name},Number=1,Type={kind},Description="{text}">\n'


def read(name, contig, at, tag="", flag=0):
    return f"{name}\t{flag}\t{contig}\t{at}\t60\t1M\t*\t0\t0\tA\tI{tag}\n"


def gene(contig, at, name):
    return (
        f"{contig}\t.\tgene\t{at}\t{at + 50}\t.\t+\t.\tID={name}\n"
        f"{contig}\t.\texon\t{at + 20}\t{at + 30}\t.\t+\t.\tParent={name}\n"
    )


@pytest.fixture
def run(any_rowsort, tmp_path):
    def run(line, **files):
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        return shell(any_rowsort, tmp_path, f"set -o pipefail; {line}")

    return run


@pytest.mark.parametrize("options", ["", "--presorted"])
def test_vcf_declarations_are_united(run, options):
    first = "##fileformat=VCFv4.2\n##contig=<ID=m>\n" + info("DP") + "##source=a\n"
    later = (
        "##fileformat=VCFv4.3\n##source=b\n##contig=<ID=m,length=900>\n##contig=<ID=z>\n"
        + "##contig=<ID=a>\n"
        + info("DP", text="worded, otherwise")
        + info("SV")
    )
    rows = [variant("m", 1, "DP=1"), variant("z", 2, "SV=3"), variant("a", 1)]
    merged = run(
        f"rowsort {options} a b b -u -o o.vcf.gz && bcftools index o.vcf.gz && "
        "bcftools view o.vcf.gz > /dev/null && rowsort --check o.vcf.gz && gzip -dc o.vcf.gz",
        a=first + COLUMNS + rows[0],
        b=later + COLUMNS + rows[1] + rows[2],
    )
    assert output_of(merged).decode() == (
        "##fileformat=VCFv4.3\n##contig=<ID=m,length=900>\n"
        + info("DP")
        + "##source=a\n##source=b\n##contig=<ID=z>\n##contig=<ID=a>\n"
        + info("SV")
        + COLUMNS
        + "".join(rows)
    )


def test_sam_declarations_are_united(run):
    def sam(name, at):
        return (
            f"@HD\tVN:1.6\tSO:queryname\tGO:query\tSS:queryname:natural\n{SQ}"
            f"@RG\tID:{name}\tSM:{name}\n@PG\tID:bwa\tCL:bwa {name}\n"
            "@PG\tID:fix\tPP:bwa\n@CO\tsame\n"
        ) + read(name, "c1", at, f"\tRG:Z:{name}")

    line = "rowsort a b | tee o.sam | samtools view -b -o o.bam && samtools index o.bam; cat o.sam"
    assert output_of(run(line, a=sam("a", 9), b=sam("b", 5))).decode() == (
        f"@HD\tVN:1.6\tSO:coordinate\n{SQ}"
        "@RG\tID:a\tSM:a\n@PG\tID:bwa\tCL:bwa a\n@PG\tID:fix\tPP:bwa\n@CO\tsame\n"
        "@RG\tID:b\tSM:b\n@PG\tID:bwa.1\tCL:bwa b\n@PG\tID:fix.2\tPP:bwa.1\n"
        + read("b", "c1", 5, "\tRG:Z:b")
        + read("a", "c1", 9, "\tRG:Z:a")
    )
    assert "samtools view -h" in error_of(run("rowsort o.bam"))


@pytest.mark.parametrize(
    ("options", "order"),
    [
        ("", "coordinate"),
        ("-k 3,4,1", "coordinate"),
        ("-k RNAME:chrom,POS:number --shuffle=1", "coordinate"),
        ("-r", "unknown"),
        ("-k RNAME", "unknown"),
        ("-k RNAME:text,POS", "unknown"),
        ("-k 'RNAME:chrom(c1),POS'", "unknown"),
        ("-k QNAME", "unknown"),
        ("--shuffle=1", "unknown"),
    ],
)
def test_sam_states_its_order(run, options, order):
    sam = f"@HD\tSO:queryname\tVN:1.6\n{SQ}" + read("a", "c1", 5) + read("b", "c2", 9)
    output = output_of(run(f"rowsort {options} a | samtools view -H --no-PG", a=sam))
    assert output.decode() == f"@HD\tSO:{order}\tVN:1.6\n{SQ}"


def test_gff_directives_and_sequences_are_united(run):
    a = f"{GFF}##sequence-region c2 1 900\n{gene('c2', 10, 'a')}###\n# a note\n"
    late = f"##sequence-region c1 1 900\n{gene('c1', 5, 'b')}###\n"
    b = f"##gff-version 3.1.26\n##sequence-region c2 1 900\n{gene('c2', 15, 'c')}"
    merged = run(
        "rowsort a b | tee o.gff && gt gff3validator o.gff > /dev/null",
        a=a + late + "##FASTA\n>c2\nACGT\n",
        b=b + "##FASTA\n>c1\nTT\n>c2 again\nAC\nGT",
    )
    one, other = gene("c2", 10, "a").splitlines(True), gene("c2", 15, "c").splitlines(True)
    assert output_of(merged).decode() == (
        f"{GFF}##sequence-region c2 1 900\n##sequence-region c1 1 900\n{gene('c1', 5, 'b')}"
        f"{one[0]}{other[0]}{one[1]}{other[1]}###\n# a note\n###\n##FASTA\n>c2\nACGT\n>c1\nTT\n"
    )


@pytest.mark.parametrize(
    "line",
    [
        "rowsort a",
        "cat a | rowsort",
        "rowsort --presorted a",
        "gzip < a | rowsort --presorted",
        "rowsort -u -k seqid,start a",
        "rowsort --check a && cat a | rowsort --check && rowsort --limit 100000 a",
    ],
)
def test_separators_are_no_rows(run, line):
    genes = [gene("c", 100 * n + 1, f"g{n}") for n in range(30_000)]
    output = output_of(run(line, a=GFF + "###\n".join(genes) + "###\n")).decode()
    is_right = output == GFF + "".join(genes) + "###\n" * len(genes)
    assert is_right


def test_disorder_beside_a_separator_has_its_line(run):
    gff = GFF + "###\n".join(gene("c", at, at) for at in (100, 300, 200))
    assert ":8: out of order" in run("rowsort --check a", a=gff).stderr.decode()
    assert ":8: out of order" in error_of(run("rowsort --presorted a -o o"))
    late = f"{GFF}{gene('c', 1, 'a')}##sequence-region d 1 900\n{gene('d', 1, 'b')}"
    assert "Leave out --presorted" in error_of(run("rowsort --presorted a -o o", a=late))


VCF = "##fileformat=VCFv4.2\n{}" + COLUMNS + variant("c", 1)
SAM = SQ + "{}" + read("r", "c1", 1)


@pytest.mark.parametrize(
    ("form", "first", "later"),
    [
        (VCF, "##contig=<ID=c,length=5>\n", "##contig=<ID=c,length=6>\n"),
        (VCF, info("DP"), info("DP", "String")),
        (SAM, "@RG\tID:1\tSM:tumour\n", "@RG\tID:1\tSM:normal\n"),
        (SAM, "@RG\tID:1\n", "@RG\tID:1\tSM:normal\n"),
        ("{}" + read("r", "c", 1), "@SQ\tSN:c\tLN:5\n", "@SQ\tSN:c\tLN:6\n"),
        (
            GFF + "{}" + gene("c", 1, "g"),
            "##sequence-region c 1 90\n",
            "##sequence-region c 1 99\n",
        ),
        ("{}" + gene("c", 1, "g"), GFF, "##gff-version 2\n"),
        ("{}c\t1\t2\n", "track name=a\n", "track name=b\n"),
    ],
)
def test_a_conflict_shows_both_lines_and_changes_nothing(run, tmp_path, form, first, later):
    files = {"a.bed": form.format(first), "b.bed": form.format(later), "o": "old"}
    for line in ("rowsort a.bed b.bed -o o", "cat a.bed b.bed > c.bed; rowsort c.bed; rm c.bed"):
        done = run(line, **files)
        assert done.stdout == b""
        for declaration in (first, later):
            assert declaration.strip().replace("\t", "\\t") in done.stderr.decode()
        assert contents(tmp_path) == {name: text.encode() for name, text in files.items()}


@pytest.mark.parametrize(
    ("a", "b", "line", "words"),
    [
        (
            GFF + "##FASTA\n>c\nAC\n",
            GFF + "##FASTA\n>c\nAG\n",
            "rowsort a b",
            'the sequence "c" differs',
        ),
        (
            SAM.format("@PG\tID:x\tCL:1\n"),
            SQ + "@PG\tID:x\tCL:2\n" + read("r", "c1", 1, "\tPG:Z:x"),
            "rowsort a b",
            "b:4: this read names its program",
        ),
        (VCF.format(""), VCF.format("##contig=<ID=d>\n"), "cat a b | rowsort", "one by one"),
        (VCF.format(""), SAM.format(""), "rowsort --rank a", "VCF has no place"),
        (VCF.format(""), SAM.format(""), "rowsort --count b", "SAM has no place"),
        (GFF + gene("c", 1, "g"), "", "rowsort --rank a", "GFF has no place"),
    ],
)
def test_what_cannot_be_written_truly_is_refused(run, a, b, line, words):
    assert words in error_of(run(line, a=a, b=b))
