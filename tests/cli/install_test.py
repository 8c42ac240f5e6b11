"""The product as others get it: installed, from the Debian package, and by FetchContent."""

import os
import re
import shutil
import time
import unittest
from pathlib import Path

from harness import CHARADE, ROOT, SANITIZED, CharadeTest

BUILD = Path(CHARADE).parent
CLIENT = ROOT / "tests" / "library" / "client.c"

PROJECT = """
cmake_minimum_required(VERSION 3.18)
project(Host C)
{get_charade}
add_executable(client client.c)
target_link_libraries(client PRIVATE Charade::library)

charade_add_classifier(model SOURCE "my data.csv" GOAL class)
add_executable(app app.c)
target_link_libraries(app PRIVATE model)
charade_add_classifier(app NAME second SOURCE second.charade OPTIONS --size small)
"""
APP = """
#include "model.h"
#include "second.h"
#include <stdio.h>
int main(void) {
    model_result first;
    second_result second;
    model_run(&(model_case){.x = 1.5}, &first);
    second_run(&(second_case){.x = 1.5}, &second);
    printf("%d %d", first.class_.value == MODEL_CLASS_A, second.class_.value == SECOND_CLASS_A);
}
"""

plain_build_only = unittest.skipIf(SANITIZED, "a sanitized build is not one to ship")


def data(low, high):
    return "x,class\n" + "".join(f"{x}.5,{low if x < 10 else high}\n" for x in range(20))


class ProductTest(CharadeTest):
    def setUp(self):
        super().setUp()
        self.write("my data.csv", data("a", "b"))

    def assert_client_works(self, client, **environment):
        command = (client, "my data.csv", "saved.charade", "c", "goal", "class")
        printed = self.execute(*command, env={**os.environ, **environment}).stdout
        expected = self.charade("learn", "my data.csv", "--goal", "class").stdout
        self.assertEqual((self.folder / "saved.charade").read_text(), expected)
        self.assertIn(self.charade("compile", "saved.charade", "--to", "c").stdout, printed)
        return printed

    def assert_project_works(self, get_charade, *flags):
        self.write("CMakeLists.txt", PROJECT.format(get_charade=get_charade))
        self.write("client.c", CLIENT.read_text())
        self.write("app.c", APP)
        self.write("second.charade", 'goal class\nexamples "my data.csv"\n')
        build = ("cmake", "--build", "build", "--parallel", os.cpu_count())
        self.execute("cmake", "-S", ".", "-B", "build", *flags)
        self.execute(*build)
        self.assert_client_works("build/client")
        self.assertEqual(self.execute("build/app").stdout, "1 1")
        self.assertNotIn("Learning", self.execute(*build).stdout)
        time.sleep(0.02)  # past the file system's clock tick
        self.write("my data.csv", data("b", "a"))
        self.execute(*build)
        self.assertEqual(self.execute("build/app").stdout, "0 0")


class Library(ProductTest):
    def test_the_hosts_locale_changes_nothing(self):
        # Turkish has decimal commas, and an upper-case i that is not I.
        self.execute("localedef", "-i", "tr_TR", "-f", "ISO-8859-9", "./tr_TR")
        self.write("my data.csv", data("i", "I").replace("x,", "size,"))
        client = BUILD / "tests" / "library" / "library_client"
        plain = self.assert_client_works(client, LC_ALL="C")
        turkish = self.assert_client_works(client, LC_ALL="tr_TR", LOCPATH=str(self.folder))
        self.assertEqual(turkish, plain.removesuffix("0.5\n") + "0,5\n")

    @plain_build_only
    def test_it_exports_its_header_alone_and_keeps_to_itself(self):
        def symbols(*arguments):
            lines = self.execute("nm", "--portability", *arguments).stdout.splitlines()
            return {line.split()[0].split("@")[0] for line in lines}

        library = BUILD / "libcharade.so"
        declared = re.findall(
            r"^\w.*\b(charade_\w+)\(", (ROOT / "include/charade.h").read_text(), re.M
        )
        self.assertEqual(symbols("-D", "--defined-only", library), set(declared))
        intrusions = {"exit", "stderr", "printf", "puts", "setlocale", "signal", "umask", "rand"}
        self.assertEqual(symbols("-D", "--undefined-only", library) & intrusions, set())
        sections = self.execute("objdump", "--syms", BUILD / "libcharade_core.a").stdout
        variables = re.findall(r" O \.(?:bss|data|data\.rel|data\.rel\.local)\t\S+ (\w+)", sections)
        self.assertEqual(variables, ["once"])  # for pthread_once, around libxml2's start


@plain_build_only
class Installed(ProductTest):
    def test_cmake_install_with_pkg_config_manual_and_completion(self):
        self.execute("cmake", "--install", BUILD, "--prefix", "first")
        prefix = (self.folder / "first").rename(self.folder / "moved")
        libraries = next(prefix.rglob("charade.pc")).parents[1]
        environment = {**os.environ, "PKG_CONFIG_PATH": str(libraries / "pkgconfig")}
        flags = self.execute("pkg-config", "--cflags", "--libs", "charade", env=environment).stdout
        strict = ("-Wall", "-Wextra", "-pedantic", "-Werror")
        for compiler in [("cc", "-std=c99"), ("c++", "-x", "c++")]:
            self.execute(*compiler, *strict, CLIENT, *flags.split(), "-o", "client")
            self.assert_client_works("./client", LD_LIBRARY_PATH=str(libraries))

        manual = (ROOT / "docs/library.md").read_text()
        self.write("weather.c", manual.split("file=weather.c\n")[1].split("```")[0])
        self.execute("cc", *strict, "weather.c", *flags.split(), f"-Wl,-rpath,{libraries}")
        self.assertEqual(self.execute("./a.out").stdout, "go\n")

        page = self.execute(
            "groff", "-man", "-ww", "-Tascii", "-P-cbou", prefix / "share/man/man1/charade.1"
        )
        self.assertEqual(page.stderr, "")
        for command in ("learn", "compile", "run", "check", "diff", "eval", "verify", "describe"):
            text = self.execute(prefix / "bin/charade", command, "--help").stdout
            options = re.findall(r"^  (?:-\w,|   ) (--[\w-]+)", text, re.M)
            self.assertEqual(self.completions(prefix, command, "--"), options)
            for word in (f"charade {command}", *options):
                self.assertIn(word, page.stdout)
        self.assertEqual(self.completions(prefix, "c"), ["compile", "check"])
        self.assertEqual(self.completions(prefix, "learn", "--method", "k"), ["kcnf"])
        self.assertEqual(self.completions(prefix, "learn", "--to", "=", "cl"), ["clips"])
        self.assertEqual(self.completions(prefix, "learn", "my"), [])  # left to bash: file names

    def completions(self, prefix, *words):
        script = '. "$0"; COMP_WORDS=(charade "$@") COMP_CWORD=$#; _charade; echo "${COMPREPLY[@]}"'
        source = prefix / "share/bash-completion/completions/charade"
        return self.execute("bash", "-c", script, source, *words).stdout.split()

    def test_the_debian_package(self):
        self.execute("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", "packages")
        (package,) = self.folder.glob("packages/*.deb")
        depends = self.execute("dpkg-deb", "--field", package, "Depends").stdout
        for name in (
            "libc6",
            "libcsv",
            "libgomp",
            "libjansson",
            "libutf8proc",
            "libxml2",
            "zlib1g",
        ):
            self.assertIn(name, depends)
        self.execute("dpkg-deb", "--extract", package, "root")
        prefix = f"-DCMAKE_PREFIX_PATH={self.folder}/root/usr"
        self.assert_project_works("find_package(Charade 0.1 REQUIRED)", prefix)

    def test_fetch_content_from_a_git_url(self):
        copy = self.folder / "charade"
        for name in ("backends", "cmake", "compiler", "grammar", "include", "runtime", "support"):
            shutil.copytree(ROOT / name, copy / name)
        shutil.copy(ROOT / "CMakeLists.txt", copy)
        git = ("git", "-C", copy, "-c", "user.name=test", "-c", "user.email=test@example.invalid")
        self.execute(*git, "init", "--initial-branch=main")
        self.execute(*git, "add", ".")
        self.execute(*git, "commit", "--no-gpg-sign", "-m", "Copy the sources")
        self.assert_project_works(
            "include(FetchContent)\n"
            f"FetchContent_Declare(Charade GIT_REPOSITORY {copy.as_uri()} GIT_TAG main)\n"
            "FetchContent_MakeAvailable(Charade)"
        )
