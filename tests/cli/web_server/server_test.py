#!/usr/bin/env python3
"""server_test.py PROGRAM...: drives `PROGRAM -S` over loopback. PHP 8.5 passes too, but for the tests of a
malformed request, an edit and waiting."""

import http.client
import json
import re
import socket
import subprocess
import sys
import tempfile
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PROGRAM = sys.argv[1:]
DUMP = "<?php echo json_encode([%s]);"
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
MULTIPART = {"Content-Type": "multipart/form-data; boundary=cut"}


def multipart(*parts, end="--cut--\r\n"):
    return "".join(f"--cut\r\nContent-Disposition: form-data; {head}\r\n\r\n{body}\r\n" for head, body in parts) + end


class Served(unittest.TestCase):
    def start(self, files, *settings, router=None):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.root = self.folder / "root"
        self.temporary = self.folder / "temporary"
        self.temporary.mkdir()
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text)
        settings += (f"upload_tmp_dir={self.temporary}", f"session.save_path={self.temporary}")
        command = [*PROGRAM, "-n", *(f"-d{each}" for each in settings), "-S", "127.0.0.1:0", "-t", self.root]
        self.log = self.folder / "log"
        with self.log.open("w") as log:
            server = self.enterContext(subprocess.Popen(command + ([self.root / router] if router else []), stderr=log))
        self.addCleanup(server.kill)
        self.port = int(self.wait_for(lambda: re.search(r":(\d+)\) started", self.log.read_text()))[1])

    def wait_for(self, condition):
        deadline = time.monotonic() + 30
        while not (result := condition()):
            self.assertLess(time.monotonic(), deadline, self.log.read_text())
            time.sleep(0.01)
        return result

    def ask(self, target, body=None, headers={}, method=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.request(method or ("GET" if body is None else "POST"), target, body, headers)
        response = connection.getresponse()
        response.text = response.read().decode()
        connection.close()
        return response

    def values(self, *request, **options):
        return json.loads(self.ask(*request, **options).text)

    def connect(self, text):
        client = self.enterContext(socket.create_connection(("127.0.0.1", self.port), timeout=60))
        client.sendall(text.encode())
        return client


class Paths(Served):
    def test_files_and_indexes(self):
        names = "$_SERVER['SCRIPT_NAME'], $_SERVER['PATH_INFO'] ?? null, $_SERVER['PHP_SELF'], basename(getcwd())"
        self.start({"a b.css": "p{}", "shop/index.php": DUMP % names, "docs/index.html": "manual"})
        style = self.ask("/a%20b.css?v=1")
        self.assertEqual((style.text, style.getheader("Content-Type")), ("p{}", "text/css; charset=UTF-8"))
        self.assertEqual(self.ask("/docs").text, "manual")
        self.assertEqual(self.values("/shop/"), ["/shop/index.php", None, "/shop/index.php", "shop"])
        self.assertEqual(self.values("/shop/oak/2"), ["/shop/index.php", "/oak/2", "/shop/index.php/oak/2", "shop"])
        self.assertEqual(self.ask("/missing").status, 404)
        self.assertEqual(self.ask("/a%20b.css", method="DELETE").status, 405)
        self.assertEqual(self.ask("/docs", method="HEAD").getheader("Content-Length"), "6")

    def test_no_path_leaves_the_root(self):
        self.start({"in/a.txt": "inside", "../secret.txt": "secret", "a.php": "<?php // secret"})
        for target in ("/../secret.txt", "/in/../../secret.txt", "/%2e%2e/secret.txt", "/in/..%2f..%2fsecret.txt",
                       "//../secret.txt", "/a.php%00.txt", "/a.php/", "/a.php/."):
            self.assertNotRegex(self.ask(target).text, "^secret|// secret", target)
        self.assertEqual(self.ask("/../in/./a.txt").text, "inside")

    def test_router(self):
        router = "<?php $seen = 'routed'; if ($_SERVER['REQUEST_URI'] !== '/own') return false; echo PHP_SAPI;"
        self.start({"router.php": router, "a.txt": "plain", "b.php": "<?= $seen;"}, router="router.php")
        self.assertEqual([self.ask(each).text for each in ("/own", "/a.txt", "/b.php")], ["cli-server", "plain", "routed"])
        self.assertEqual(self.ask("/none").status, 404)


class Input(Served):
    def test_superglobals(self):
        self.start({"a.php": DUMP % "$_GET, $_POST, $_COOKIE, $_REQUEST, file_get_contents('php://input'),"
                    "$_SERVER['PHP_AUTH_PW'], getallheaders()['X-Wood']"})
        headers = {**FORM, "Cookie": "c=a+b%21; c=2; ..Host-x=1", "Authorization": "Basic YTpi", "X-Wood": "oak"}
        self.assertEqual(
            self.values("/a.php?a[x]=1&b.c=%20", "a[y]=2+3", headers),
            [{"a": {"x": "1"}, "b_c": " "}, {"a": {"y": "2 3"}}, {"c": "a+b!"},
             {"a": {"x": "1", "y": "2 3"}, "b_c": " ", "c": "a+b!"}, "a[y]=2+3", "b", "oak"])

    def test_uploads(self):
        self.start({"a.php": "<?php $f = $_FILES['f']; echo json_encode([$_POST, $f['name'], $f['error'], $f['size'],"
                    "is_uploaded_file($f['tmp_name'][0]), move_uploaded_file($f['tmp_name'][0], 'kept'),"
                    "move_uploaded_file(__FILE__, 'other')]);"}, "upload_max_filesize=5")
        files = (("x/a.txt", "oak"), ("b", "too long"), ("", ""), ("c", "elm"))
        body = multipart(('name="n"', "1"), *((f'name="f[]"; filename="{name}"', text) for name, text in files),
                         ('name="f[]"; filename="d"', "y"), end="")
        self.assertEqual(self.values("/a.php", body, MULTIPART),
                         [{"n": "1"}, ["a.txt", "b", "", "c", "d"], [0, 1, 4, 0, 3], [3, 0, 0, 3, 0], True, True, False])
        self.assertEqual((self.root / "kept").read_text(), "oak")
        self.wait_for(lambda: not any(self.temporary.iterdir()))

    def test_limits(self):
        self.start({"a.php": DUMP % "count($_GET), count($_POST), count($_FILES), error_get_last()['message']"},
                   "display_errors=0", "post_max_size=300", "max_input_vars=2", "max_file_uploads=1")
        start = "PHP Request Startup: "
        self.assertEqual(self.values("/a.php", "a=" + "x" * 300, FORM),
                         [0, 0, 0, start + "POST Content-Length of 302 bytes exceeds the limit of 300 bytes"])
        self.assertEqual(self.values("/a.php?a&b&c"), [
            2, 0, 0, start + "Input variables exceeded 2. To increase the limit change max_input_vars in php.ini."])
        self.assertEqual(self.values("/a.php", multipart(*((f'name="{n}"; filename="f"', "x") for n in "ab")), MULTIPART),
                         [0, 0, 1, start + "Maximum number of allowable file uploads has been exceeded"])

    def test_parsing_a_put(self):
        self.start({"a.php": DUMP % "$_POST, request_parse_body()"})
        self.assertEqual(self.values("/a.php", "a=1", FORM, "PUT"), [[], [{"a": "1"}, []]])

    def test_malformed_request(self):
        self.start({"a.txt": "plain"})
        self.assertIn(b" 400 ", self.connect("GET / HTTP/1.1\r\nHost: a\r\nContent-Length: x\r\n\r\n").recv(100))
        self.assertEqual(self.ask("/a.txt").text, "plain")


class Output(Served):
    def test_headers(self):
        self.start({"a.php": """<?php header('A: 1'); header('a: 2'); header('B: 1'); header('B: 2', false);
            header('Location: /b'); header_remove('X-Powered-By'); setcookie('c', 'a b', ['path' => '/', 'httponly' => true]);
            header_register_callback(fn() => header('Late: ' . count(headers_list())));""",
                    "b.php": "<?php header('HTTP/1.1 418 Brewing'); header('Content-Type: text/plain'); echo 'tea';"})
        response = self.ask("/a.php")
        self.assertEqual((response.status, response.getheaders()[3:]), (302, [
            ("a", "2"), ("B", "1"), ("B", "2"), ("Location", "/b"), ("Set-Cookie", "c=a%20b; path=/; HttpOnly"),
            ("Content-type", "text/html; charset=UTF-8"), ("Late", "6")]))
        response = self.ask("/b.php")
        self.assertEqual((response.status, response.reason, response.getheader("Content-Type")),
                         (418, "Brewing", "text/plain;charset=UTF-8"))

    def test_fatal_error(self):
        self.start({"a.php": "<?php register_shutdown_function(fn() => print http_response_code()); missing();",
                    "b.php": "<?php ini_set('memory_limit', '8M'); for ($a = [];;) $a[] = str_repeat('x', 999);",
                    "c.php": "<?php class A { function __destruct() { echo 'end'; } } $a = new A; exit('the ');"},
                   "display_errors=0")
        self.assertEqual([(each.status, each.text) for each in map(self.ask, ("/a.php", "/b.php", "/c.php"))],
                         [(500, "500"), (500, ""), (200, "the end")])
        self.wait_for(lambda: "[500]: GET /a.php - Uncaught Error" in self.log.read_text())

    def test_a_client_that_leaves(self):
        self.start({"a.php": """<?php register_shutdown_function(fn() => touch(__DIR__ . '/left' . connection_status()));
            for (;;) { echo 'x'; flush(); usleep(1000); }"""})
        client = self.connect("GET /a.php HTTP/1.1\r\nHost: a\r\n\r\n")
        client.recv(1)
        client.close()
        self.wait_for((self.root / "left1").exists)


class Requests(Served):
    def test_each_starts_clean(self):
        self.start({"a.php": """<?php class A { static $n = 0; } function f() { static $n = 0; return ++$n; }
            echo json_encode([++A::$n, f(), isset($g), isset($_SESSION), define('C', 1), ini_set('precision', '3'),
                session_name('other'), session_start()]); $g = 1;"""})
        for _ in range(3):
            self.assertEqual(self.values("/a.php"), [1, 1, False, False, True, "14", "PHPSESSID", True])

    def test_an_edit_is_seen_at_once(self):
        self.start({"a.php": "<?php require 'b.php'; echo f();", "b.php": "<?php function f() { return 0; }"})
        time.sleep(3.1)  # Only then is a file known by its times.
        for number in range(1, 4):
            self.assertEqual([self.ask("/a.php").text for _ in range(2)], [str(number - 1)] * 2)
            (self.root / "b.php").write_text(f"<?php function f() {{ return {number}; }}")

    def test_waiting_holds_up_no_other(self):
        self.start({"hold.php": "<?php session_id('a'); session_start(); touch('held');"
                    "while (!file_exists('free')) usleep(1000); $_SESSION['n'] = 1;",
                    "read.php": "<?php session_id('a'); session_start(); echo $_SESSION['n'];", "b.php": "quick"})
        self.connect("POST /b.php HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\nslow")
        with ThreadPoolExecutor() as pool:
            pool.submit(self.ask, "/hold.php")
            self.wait_for((self.root / "held").exists)
            reader = pool.submit(self.ask, "/read.php")
            self.assertEqual(self.ask("/b.php").text, "quick")
            (self.root / "free").touch()
            self.assertEqual(reader.result().text, "1")

    def test_session(self):
        self.start({"a.php": "<?php session_start(); echo $_SESSION['n'] = ($_SESSION['n'] ?? 0) + 1;"},
                   "session.use_strict_mode=1")
        first = self.ask("/a.php", headers={"Cookie": "PHPSESSID=chosen"})
        self.assertRegex(first.getheader("Set-Cookie"), "^PHPSESSID=[0-9a-f]{32}; path=/$")
        self.assertEqual(first.getheader("Cache-Control"), "no-store, no-cache, must-revalidate")
        second = self.ask("/a.php", headers={"Cookie": first.getheader("Set-Cookie").split(";")[0]})
        self.assertEqual((second.text, second.getheader("Set-Cookie")), ("2", None))
        self.assertEqual([each.read_text() for each in self.temporary.iterdir()], ["n|i:2;"])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
