"""The SQL on a MariaDB server of the test's own, which listens only on a private socket."""

import getpass
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from xml.etree import ElementTree

import spellings
from harness import CharadeTest
from sql_checks import SqlChecks, table_script

NIL = "{http://www.w3.org/2001/XMLSchema-instance}nil"


def literal(cell):
    return "NULL" if cell is None else f"_utf8mb4 X'{cell.encode().hex()}'"


class MariadbTest(SqlChecks, CharadeTest):
    """Text columns have the default collation, which ignores case, accents and end spaces."""

    types = SqlChecks.types | {"single": "float", "timestamp": "datetime"}
    dialects = (["--dialect", "mysql"],)
    mode = "DEFAULT"

    @classmethod
    def setUpClass(cls):
        home = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, home)
        cls.socket = home / "socket"
        server = subprocess.Popen(
            [
                *("/usr/sbin/mariadbd", "--no-defaults", "--skip-networking"),
                *("--skip-grant-tables", "--skip-innodb", "--default-storage-engine=Aria"),
                *(f"--user={getpass.getuser()}", f"--datadir={home}", f"--socket={cls.socket}"),
            ],
            stderr=subprocess.DEVNULL,
        )
        cls.addClassCleanup(server.wait)
        cls.addClassCleanup(server.terminate)
        while not cls.socket.exists():
            if server.poll() is not None:
                raise RuntimeError("mariadbd did not start")
            time.sleep(0.05)

    def client(self, script):
        start = "DROP DATABASE IF EXISTS d; CREATE DATABASE d CHARACTER SET utf8mb4; USE d;\n"
        command = ["mariadb", "--no-defaults", f"--socket={self.socket}", "--xml"]
        command += ["--default-character-set=utf8mb4"]
        return self.execute(*command, stdin=start + script, status=None)

    def answer(self, jobs):
        for job in jobs:
            result = self.client(
                table_script(job, "cases", "`", literal)
                + f"SET sql_mode = {self.mode};\nCREATE TABLE scored AS {job.query}"
                + "SELECT * FROM scored;"
            )
            if result.returncode:
                yield result.stderr[-500:]
                continue
            yield [
                {field.get("name"): None if field.get(NIL) else field.text or "" for field in row}
                for row in ElementTree.fromstring(result.stdout.replace("\x01", ""))  # from a BIT
            ]

    def suits(self, subject):
        """A system may be refused for its many cycles, and for nothing else."""
        result = self.charade(
            "compile", subject.rules, "--to", "sql", *self.dialects[0], status=None
        )
        if result.returncode:
            portable = self.charade("compile", subject.rules, "--to", "sql").stdout
            self.assertGreater(portable.count("UNION ALL"), 6, result.stderr)
        return not result.returncode

    def typed_columns(self):
        return spellings.TYPED  # it has no infinity

    def test_other_modes(self):
        self.mode = "'ANSI,NO_BACKSLASH_ESCAPES,TRADITIONAL'"
        self.test_raw_and_typed_columns()

    def test_a_column_of_bits(self):
        self.types = self.types | {"boolean": "bit(1)"}
        [(subject, job)] = self.typed_jobs("bits", {"ok": "boolean|1|0"})
        for row in job.rows:
            row[6] = chr(int(row[6]))
        self.check([(subject, job)])

    def test_the_portable_query_is_refused_with_the_flag_to_give(self):
        rules = "attribute a: x | y\nattribute b: boolean\ngoal b\nrule if a = x then b\n"
        query = self.charade("compile", self.write("r.charade", rules), "--to", "sql").stdout
        result = self.client(f"CREATE TABLE cases (a text);\n{query}")
        self.assertRegex(result.stderr, "ERROR 1064 .* need --dialect mysql")
