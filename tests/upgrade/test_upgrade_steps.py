"""The upgrade steps of CHANGELOG.md restore what release 0.1.0 printed.

Each break has small input files, a command as it was written for 0.1.0, the same with the upgrade
step, and the output that 0.1.0 gave for the first. The outputs are a record: do not update them.
"""

import os
import subprocess
from typing import NamedTuple

import pytest


class Break(NamedTuple):
    name: str
    files: dict[str, str]
    before: str
    upgraded: str
    old_output: str


BREAKS = [
    Break(
        "alphabetical order",
        files={"in": "name,n\nadam,1\nitem2,2\nBob,3\nitem10,4\n"},
        before="rowsort -k name in",
        upgraded="rowsort --collate text -k name in",
        old_output="name,n\nBob,3\nadam,1\nitem10,4\nitem2,2\n",
    ),
    Break(
        "check of an old order",
        files={"in": "name,n\nBob,3\nadam,1\n"},
        before="rowsort --check -k name in",
        upgraded="rowsort --collate text --check -k name in",
        old_output="",
    ),
    Break(
        "merge of an old order",
        files={"in": "name,n\nBob,3\nadam,1\n"},
        before="rowsort --presorted -k name in",
        upgraded="rowsort --collate text --presorted -k name in",
        old_output="name,n\nBob,3\nadam,1\n",
    ),
    Break(
        "labels",
        files={"in": "flat\n2\n1A\n1\n10\n"},
        before="rowsort -k flat in",
        upgraded="rowsort -k flat:number in",
        old_output="flat\n1\n2\n10\n1A\n",
    ),
    Break(
        "inferred chromosomes",
        files={"in": "c,n\nchrX,1\nchr2,2\nchr10,3\n"},
        before="rowsort -k c in",
        upgraded="rowsort --collate text -k c in",
        old_output="c,n\nchr10,3\nchr2,2\nchrX,1\n",
    ),
    Break(
        "-i with natural",
        files={"in": "f,w\na1,x\nB1,b\nB1,A\nB1,C\n"},
        before="rowsort -i -k f:natural,w in",
        upgraded="rowsort -k f:natural,w:nocase in",
        old_output="f,w\nB1,A\nB1,b\nB1,C\na1,x\n",
    ),
    Break(
        "a version's build",
        files={"in": "v\n1.0+10\n1.0+2\n0.9\n"},
        before="rowsort -k v:version in",
        upgraded="rowsort -k 'v:version(semver)' in",
        old_output="v\n0.9\n1.0+10\n1.0+2\n",
    ),
    Break(
        "a list's header by count",
        files={"in": "name\npear\napple\n"},
        before="rowsort in",
        upgraded="rowsort --header-rows 1 in",
        old_output="name\napple\npear\n",
    ),
    Break(
        "a list's header by name",
        files={"in": "name\npear\napple\n"},
        before="rowsort in",
        upgraded="rowsort -k name in",
        old_output="name\napple\npear\n",
    ),
    Break(
        "a list's total",
        files={"in": "name\nzebra\npear\nTotal\n"},
        before="rowsort in",
        upgraded="rowsort --header-rows 1 --footer-rows 1 in",
        old_output="name\npear\nzebra\nTotal\n",
    ),
    Break(
        "a line of one value",
        files={"in": "1.5 GiB\n20 KiB\n3 MiB\n"},
        before="rowsort in",
        upgraded="rowsort -d space in",
        old_output="1.5 GiB\n3 MiB\n20 KiB\n",
    ),
    Break(
        "a first row of words",
        files={"in": "Zoe Adams\nBo Li\nAl Young\n"},
        before="rowsort in",
        upgraded="rowsort --header-rows 1 in",
        old_output="Zoe Adams\nAl Young\nBo Li\n",
    ),
    Break(
        "the shape of a job",
        files={"in": "2\nann|09:00|90|none\ndi|07:00|0|Pinned\n"},
        before="rowsort in",
        upgraded="rowsort --format table in",
        old_output="2\nann|09:00|90|none\ndi|07:00|0|Pinned\n",
    ),
    Break(
        "a job's first row",
        files={"in": "2\nsupra 15.5 3.0\ncivic 30.1 1.5\nengine_size fuel_efficiency asc\n"},
        before="rowsort in",
        upgraded="rowsort --format table --header-rows 2 in",
        old_output="2\nsupra 15.5 3.0\ncivic 30.1 1.5\nengine_size fuel_efficiency asc\n",
    ),
    Break(
        "-h",
        files={"in": "2K\n1K\n"},
        before="rowsort -h in | grep -o ^Usage",
        upgraded="rowsort --help in | grep -o ^Usage",
        old_output="Usage\n",
    ),
    Break(
        "a total with one sign",
        files={"in": "item,n\npear,5\napple,9\nColgate Total,7\n"},
        before="rowsort -k n in",
        upgraded="rowsort --footer-rows 1 -k n in",
        old_output="item,n\npear,5\napple,9\nColgate Total,7\n",
    ),
    Break(
        "-u in a log",
        files={"in": "2024-03-05 08:00:01 INFO b\n2024-03-05 08:00:01 INFO a\n"},
        before="rowsort -u in",
        upgraded="rowsort -k time -u in",
        old_output="2024-03-05 08:00:01 INFO b\n",
    ),
    Break(
        "-u in VCF",
        files={
            "in": (
                "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
                "1\t5\t.\tA\tT\t.\t.\t.\n1\t5\t.\tA\tG\t.\t.\t.\n"
            )
        },
        before="rowsort -u in",
        upgraded="rowsort -k CHROM,POS -u in",
        old_output=(
            "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
            "1\t5\t.\tA\tT\t.\t.\t.\n"
        ),
    ),
    Break(
        "-u and rows that only tie",
        files={"in": "n,w\n1.0,a\n1,a\n"},
        before="rowsort -u in",
        upgraded="rowsort -k n,w -u in",
        old_output="n,w\n1,a\n1.0,a\n",
    ),
    Break(
        "groups of --per",
        files={"in": "id,n\n007,1\n7,2\n"},
        before="rowsort -k id,n --limit 1 --per 1 in",
        upgraded="rowsort -k id:number,n --limit 1 --per 1 in",
        old_output="id,n\n007,1\n",
    ),
    Break(
        "united headers",
        files={
            "a": (
                "##fileformat=VCFv4.2\n##source=a\n"
                "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n1\t5\t.\tA\tT\t.\t.\t.\n"
            ),
            "b": (
                "##fileformat=VCFv4.2\n##source=b\n"
                "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n1\t2\t.\tA\tT\t.\t.\t.\n"
            ),
        },
        before="rowsort a b",
        upgraded="grep -v '^##' b | rowsort a -",
        old_output=(
            "##fileformat=VCFv4.2\n##source=a\n"
            "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n1\t2\t.\tA\tT\t.\t.\t.\n"
            "1\t5\t.\tA\tT\t.\t.\t.\n"
        ),
    ),
    Break(
        "conflicting headers",
        files={
            "a": (
                "##fileformat=VCFv4.2\n##contig=<ID=1,length=9>\n"
                "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n1\t5\t.\tA\tT\t.\t.\t.\n"
            ),
            "b": (
                "##fileformat=VCFv4.2\n##contig=<ID=1,length=8>\n"
                "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n1\t2\t.\tA\tT\t.\t.\t.\n"
            ),
        },
        before="rowsort a b",
        upgraded="sed s/length=8/length=9/ b | rowsort a -",
        old_output=(
            "##fileformat=VCFv4.2\n##contig=<ID=1,length=9>\n"
            "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n1\t2\t.\tA\tT\t.\t.\t.\n"
            "1\t5\t.\tA\tT\t.\t.\t.\n"
        ),
    ),
    Break(
        "a directive among records",
        files={
            "in": (
                "##gff-version 3\n1\t.\tgene\t5\t99\t.\t+\t.\tID=g5\n"
                "##sequence-region 2 1 99\n1\t.\tgene\t2\t99\t.\t+\t.\tID=g2\n"
            )
        },
        before="rowsort in",
        upgraded="rowsort --format table -d tab --header-rows 1 -k 1:chrom,4:number in",
        old_output=(
            "##gff-version 3\n1\t.\tgene\t2\t99\t.\t+\t.\tID=g2\n"
            "1\t.\tgene\t5\t99\t.\t+\t.\tID=g5\n##sequence-region 2 1 99\n"
        ),
    ),
    Break(
        "comments under --limit",
        files={
            "in": (
                "##gff-version 3\n1\t.\tgene\t5\t99\t.\t+\t.\tID=g5\n###\n"
                "1\t.\tgene\t2\t99\t.\t+\t.\tID=g2\n"
            )
        },
        before="rowsort --limit 1 in",
        upgraded="grep -v '^###' in | rowsort --limit 1",
        old_output="##gff-version 3\n1\t.\tgene\t2\t99\t.\t+\t.\tID=g2\n",
    ),
    Break(
        "SAM's stated order",
        files={
            "in": (
                "@HD\tVN:1.6\tSO:queryname\nb\t0\t1\t2\t60\t1M\t*\t0\t0\tA\tI\n"
                "a\t0\t1\t5\t60\t1M\t*\t0\t0\tA\tI\n"
            )
        },
        before="rowsort -k QNAME in",
        upgraded="rowsort -k QNAME in | sed 1s/SO:unknown/SO:queryname/",
        old_output=(
            "@HD\tVN:1.6\tSO:queryname\na\t0\t1\t5\t60\t1M\t*\t0\t0\tA\tI\n"
            "b\t0\t1\t2\t60\t1M\t*\t0\t0\tA\tI\n"
        ),
    ),
    Break(
        "chromosomes that rank alike",
        files={"in": "chr1\t5\t6\n1\t7\t8\nchr1\t9\t10\n"},
        before="rowsort --format bed in | cut -f 2",
        upgraded="sed s/^1/chr1/ in | rowsort --format bed | cut -f 2",
        old_output="5\n7\n9\n",
    ),
    Break(
        "BED's last key",
        files={"in.bed": "chr1\t5\t9\nchr1\t5\t6\n"},
        before="rowsort in.bed",
        upgraded="rowsort -k chrom,start in.bed",
        old_output="chr1\t5\t9\nchr1\t5\t6\n",
    ),
    Break(
        "a run of tabs in BED",
        files={"in.bed": "chr1\t\t9\t10\nchr1\t\t5\t6\n"},
        before="rowsort -k 2 in.bed",
        upgraded="rowsort --format table -d tab -H -k 2 in.bed",
        old_output="chr1\t\t9\t10\nchr1\t\t5\t6\n",
    ),
    Break(
        "a position's type",
        files={"in.bed": "chr2\t5\t9\nchr10\t5\t6\n"},
        before="rowsort -k 1,2 in.bed",
        upgraded="rowsort -k 1:text,2 in.bed",
        old_output="chr10\t5\t6\nchr2\t5\t9\n",
    ),
    Break(
        "--rank in SAM",
        files={"in": "a\t0\t1\t5\t60\t1M\t*\t0\t0\tA\tI\nb\t0\t1\t2\t60\t1M\t*\t0\t0\tA\tI\n"},
        before="rowsort -k 4 --rank in",
        upgraded="rowsort --format table -H -k 4 --rank in",
        old_output=("b\t0\t1\t2\t60\t1M\t*\t0\t0\tA\tI\t1\na\t0\t1\t5\t60\t1M\t*\t0\t0\tA\tI\t2\n"),
    ),
    Break(
        "--rank in VCF",
        files={
            "in": (
                "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
                "1\t5\t.\tA\tT\t.\t.\t.\n1\t2\t.\tA\tT\t.\t.\t.\n"
            )
        },
        before="rowsort -k 2 --rank in | grep -v '#'",
        upgraded="grep -v '^#' in | rowsort --format table -H -k 2 --rank",
        old_output="1\t2\t.\tA\tT\t.\t.\t.\t1\n1\t5\t.\tA\tT\t.\t.\t.\t2\n",
    ),
    Break(
        "--rank in BED with blanks",
        files={"in.bed": "chr1 5 9\nchr1 2 6\n"},
        before="rowsort --rank in.bed",
        upgraded="rowsort --format table -H --rank in.bed",
        old_output="chr1 2 6\t1\nchr1 5 9\t2\n",
    ),
    Break(
        "a binary format's name",
        files={"in": "n,w\n2,a\n1,b\n"},
        before="rowsort in -o out.xlsx && cat out.xlsx",
        upgraded="rowsort in > out.xlsx && cat out.xlsx",
        old_output="n,w\n1,b\n2,a\n",
    ),
    Break(
        "CSV under another name",
        files={"in.csv": "n,w\n2,a\n1,b\n"},
        before="rowsort --strict in.csv -o out.json && cat out.json",
        upgraded="rowsort --strict in.csv > out.json && cat out.json",
        old_output="n,w\n1,b\n2,a\n",
    ),
    Break(
        "Markdown's positions",
        files={"in": "| a | b |\n|---|---|\n| 2 | 1 |\n| 1 | 2 |\n"},
        before="rowsort -k 2 in",
        upgraded="rowsort -k 1 in",
        old_output="| a | b |\n|---|---|\n| 1 | 2 |\n| 2 | 1 |\n",
    ),
    Break(
        "Markdown as separated by pipes",
        files={"in": "| a | b |\n|---|---|\n| 2 | 1 |\n| 1 | 2 |\n"},
        before="rowsort -k 2 in",
        upgraded="rowsort -d '|' -k 2 in",
        old_output="| a | b |\n|---|---|\n| 1 | 2 |\n| 2 | 1 |\n",
    ),
    Break(
        "prose below a table",
        files={"in.md": "# T\n\n| a |\n|---|\n| z |\n| y |\nprose\n"},
        before="rowsort -k a in.md",
        upgraded="rowsort --footer-rows 1 -k a in.md",
        old_output="# T\n\n| a |\n|---|\n| y |\n| z |\nprose\n",
    ),
    Break(
        "a table in a list item",
        files={
            "in.md": (
                "| a | b |\n|---|---|\n| 2 | 1 |\n| 1 | 2 |\n\n- | a |\n  |---|\n  | 2 |\n  | 1 |\n"
            )
        },
        before="rowsort -k a in.md",
        upgraded="rowsort -k a,b in.md",
        old_output=(
            "| a | b |\n|---|---|\n| 1 | 2 |\n| 2 | 1 |\n\n- | a |\n  |---|\n  | 2 |\n  | 1 |\n"
        ),
    ),
    Break(
        "YAML by a name",
        files={"in.yaml": "name: x\nb: 2\na: 1\n"},
        before="rowsort -k name: in.yaml",
        upgraded="rowsort --format table -k name: in.yaml",
        old_output="name: x\na: 1\nb: 2\n",
    ),
    Break(
        "YAML in place",
        files={"in.yaml": "b: 2\na: 1\n"},
        before="rowsort --in-place in.yaml && cat in.yaml",
        upgraded="rowsort --format lines --in-place in.yaml && cat in.yaml",
        old_output="a: 1\nb: 2\n",
    ),
    Break(
        "Markdown with no table",
        files={"in.md": "name,n\nb,2\na,1\n"},
        before="rowsort -k name in.md",
        upgraded="rowsort --format table -k name in.md",
        old_output="name,n\na,1\nb,2\n",
    ),
    Break(
        "BGZF with no end block",
        files={"in": "n\n2\n1\n"},
        before="bgzip < in | head -c -28 | rowsort",
        upgraded="bgzip < in | head -c -28 | gzip -dc | rowsort",
        old_output="n\n1\n2\n",
    ),
    Break(
        "a row above a later header",
        files={"a": "n,w\n3,a\n", "b": "Report,May\nn,w\n1,b\n"},
        before="rowsort -k n a b",
        upgraded="tail -n +2 b | rowsort -k n a -",
        old_output="n,w\n1,b\n3,a\n",
    ),
    Break(
        "rows above every header",
        files={"a": "Report,April\nn,w\n3,a\n", "b": "Report,May\nn,w\n1,b\n"},
        before="rowsort -k n a b",
        upgraded="rowsort --header-rows 2 -k n a b",
        old_output="Report,April\nn,w\n1,b\n3,a\n",
    ),
    Break(
        "text above a later table",
        files={"a.md": "| n |\n|---|\n| 3 |\n", "b.md": "Text\n\n| n |\n|---|\n| 1 |\n"},
        before="rowsort -k n a.md b.md",
        upgraded="tail -n +3 b.md | rowsort -k n a.md -",
        old_output="| n |\n|---|\n| 1 |\n| 3 |\n",
    ),
    Break(
        "regular expressions' memory",
        files={"in": "w\nb\na\n", "lets": "s/.*/--let=k&=match(w,'(\\\\pL{1,&})')/\n"},
        before="rowsort -S 32M -kk{100..111} $(seq 100 111 | sed -f lets) in",
        upgraded="rowsort -S 256M -kk{100..111} $(seq 100 111 | sed -f lets) in",
        old_output="w\na\nb\n",
    ),
    Break(
        "a large pipe under --limit",
        files={},
        before="seq 5000000 | TMPDIR=absent rowsort -S 32M --limit 1",
        upgraded="seq 5000000 | TMPDIR=absent rowsort -S 32M --limit 1 --temp-dir .",
        old_output="1\n",
    ),
    Break(
        "a large pipe under --check",
        files={},
        before="seq 5000000 | TMPDIR=absent rowsort -S 32M --check",
        upgraded="seq 5000000 | TMPDIR=absent rowsort -S 32M --presorted > /dev/null",
        old_output="",
    ),
    Break(
        "a JSON log's default key",
        files={
            "in": (
                '{"level":"warn","time":1709627401,"msg":"a"}\n'
                '{"level":"error","time":1709627403,"msg":"b"}\n'
            )
        },
        before="rowsort in",
        upgraded="rowsort -k level:text,time:number,msg in",
        old_output=(
            '{"level":"error","time":1709627403,"msg":"b"}\n'
            '{"level":"warn","time":1709627401,"msg":"a"}\n'
        ),
    ),
    Break(
        "a JSON log's level",
        files={
            "in": (
                '{"level":"warn","time":1709627401,"msg":"a"}\n'
                '{"level":"error","time":1709627403,"msg":"b"}\n'
            )
        },
        before="rowsort -k level in",
        upgraded="rowsort -k level:text in",
        old_output=(
            '{"level":"error","time":1709627403,"msg":"b"}\n'
            '{"level":"warn","time":1709627401,"msg":"a"}\n'
        ),
    ),
    Break(
        "a JSON log's own time",
        files={
            "in": ('{"ts":1709627402,"time":9,"msg":"a"}\n{"ts":1709627403,"time":2,"msg":"b"}\n')
        },
        before="rowsort -k time in",
        upgraded="rowsort -k time:number in",
        old_output=('{"ts":1709627403,"time":2,"msg":"b"}\n{"ts":1709627402,"time":9,"msg":"a"}\n'),
    ),
    Break(
        "stamps with no zone",
        files={"a": "2024-03-05 09:00:00 INFO a\n", "b": "2024-03-05T09:30:00+01:00 INFO b\n"},
        before="rowsort a b",
        upgraded="rowsort --zone UTC a b",
        old_output="2024-03-05T09:30:00+01:00 INFO b\n2024-03-05 09:00:00 INFO a\n",
    ),
    Break(
        "the warning about zones",
        files={"a": "2024-03-05 09:00:00 INFO a\n", "b": "2024-03-05T09:30:00Z INFO b\n"},
        before="rowsort --strict a b",
        upgraded="rowsort --zone UTC --strict a b",
        old_output="2024-03-05 09:00:00 INFO a\n2024-03-05T09:30:00Z INFO b\n",
    ),
    Break(
        "a later log's banner",
        files={
            "a.log": "2024-03-05 08:00:00 INFO a\n",
            "b.log": "banner\n2024-03-05 09:00:00 INFO b\n",
        },
        before="rowsort a.log b.log",
        upgraded="rowsort -H a.log b.log",
        old_output="banner\n2024-03-05 08:00:00 INFO a\n2024-03-05 09:00:00 INFO b\n",
    ),
    Break(
        "a delimited log from a pipe",
        files={
            "in": (
                "2024-03-05 08:00:01,INFO,b\n2024-03-05 08:00:01,INFO,a\n"
                "2024-03-05 08:00:00,WARN,c\n"
            )
        },
        before="cat in | rowsort",
        upgraded="cat in | rowsort --format table",
        old_output=(
            "2024-03-05 08:00:00,WARN,c\n2024-03-05 08:00:01,INFO,a\n2024-03-05 08:00:01,INFO,b\n"
        ),
    ),
    Break(
        "a delimited log's added cell",
        files={"in.log": "2024-03-05 08:00:01;INFO;b\n2024-03-05 08:00:00;WARN;c\n"},
        before="rowsort --rank in.log",
        upgraded="rowsort --pattern '^(?P<time>[^;]*)' -k time --rank in.log",
        old_output="2024-03-05 08:00:00;WARN;c\t1\n2024-03-05 08:00:01;INFO;b\t2\n",
    ),
    Break(
        "unlike columns",
        files={"a": "n,w\n3,a\n", "b": "n,w,x\n1,b,c\n"},
        before="rowsort -k n a b || echo $?",
        upgraded="rowsort --strict -k n a b || echo $?",
        old_output="2\n",
    ),
    Break(
        "Windows-1252 beside UTF-8",
        files={"a": "n,w\n1,é\n"},
        before="printf 'n,w\\n2,\\xe9\\n' | rowsort -k n a - | od -An -tx1",
        upgraded="printf '2,\\xe9\\n' | cat a - | rowsort -k n | od -An -tx1",
        old_output=" 6e 2c 77 0a 31 2c c3 a9 0a 32 2c e9 0a\n",
    ),
    Break(
        "a later header alone",
        files={"a": "3,a\n2,c\n", "b": "n,w\n1,b\n4,d\n"},
        before="rowsort a b",
        upgraded="rowsort -H a b",
        old_output="1,b\n2,c\n3,a\n4,d\nn,w\n",
    ),
    Break(
        "a JSON array of numbers",
        files={"in.json": "[3,1,2]\n"},
        before="rowsort in.json",
        upgraded="rowsort --format lines in.json",
        old_output="[3,1,2]\n",
    ),
    Break(
        "a JSON object on one line",
        files={"in.json": '{"b":1,"a":2}\n'},
        before="rowsort in.json",
        upgraded="rowsort --format jsonl in.json",
        old_output='{"b":1,"a":2}\n',
    ),
    Break(
        "--in-place of a file in order",
        files={"in": "n\n1\n2"},
        before="rowsort --in-place in && cat in",
        upgraded="rowsort in -o in && cat in",
        old_output="n\n1\n2\n",
    ),
    Break(
        "a last row that is the mean",
        files={"in": "name,n\nAl,9\nBo,1\nMean,5\n"},
        before="rowsort -k n in",
        upgraded="rowsort --footer-rows 0 -k n in",
        old_output="name,n\nBo,1\nMean,5\nAl,9\n",
    ),
    Break(
        "subtotals under --strict",
        files={"in": "k,n\na,1\nb,2\nTotal East,3\nc,4\nd,5\nTotal West,9\n"},
        before="rowsort --strict -k n- --limit 2 in",
        upgraded="rowsort --strict --footer-rows 0 -k n- --limit 2 in",
        old_output="k,n\nTotal West,9\nd,5\n",
    ),
    Break(
        "a later title under --strict",
        files={"a": "May\nk,n\na,2\n", "b": "June\nk,n\nb,1\n"},
        before="rowsort --strict -k n a b",
        upgraded="rowsort --strict --header-rows 2 -k n a b",
        old_output="May\nk,n\nb,1\na,2\n",
    ),
    Break(
        "an empty Parquet file",
        files={"a": "n\n2\n1\n", "b.parquet": ""},
        before="rowsort a b.parquet",
        upgraded="rowsort a",
        old_output="n\n1\n2\n",
    ),
]


@pytest.fixture(params=BREAKS, ids=lambda case: case.name)
def case(request, tmp_path):
    for name, text in request.param.files.items():
        (tmp_path / name).write_bytes(text.encode())
    return request.param


@pytest.fixture
def shell(rowsort, tmp_path):
    """Runs a bash line among the case's files, with the command on its PATH."""

    def run(line):
        return subprocess.run(
            ["bash", "-o", "pipefail", "-c", line],
            cwd=tmp_path,
            env={**os.environ, "PATH": f"{rowsort.parent}:{os.environ['PATH']}"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=60,
        )

    return run


def test_the_step_restores_the_old_output(case, shell):
    run = shell(case.upgraded)
    assert (run.returncode, run.stdout.decode()) == (0, case.old_output), run.stderr


def test_the_step_is_needed(case, shell):
    run = shell(case.before)
    assert (run.returncode, run.stdout.decode()) != (0, case.old_output)
