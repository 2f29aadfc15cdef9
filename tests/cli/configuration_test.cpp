// php.ini, and the options that the minphp program shares with php.
#include "tests/cli/cli_fixture.h"

namespace minphp::test {
namespace {

const std::string report = "echo ini_get('precision'), ' ', basename(php_ini_loaded_file());";

TEST_F(Cli, APhpIniThatWasWrittenForPhpIsRead) {
  save("php.ini",
       "\xef\xbb\xbf[PHP]\r\nextension=imagick.so\r\nzend_extension=opcache\r\nengine = On\r\nprecision = 5\r\n"
       "error_reporting = E_ALL & ~E_NOTICE\r\nmax_execution_time = 30\r\nlist[] = "
       "${precision}\r\n[PATH=/www]\r\nprecision=1");
  EXPECT_EQ(minphp({"-c", ".", "-r", report}), "5 php.ini");
  EXPECT_EQ(minphp({"--php-ini=php.ini", "-d", "precision=6", "-r", report}), "6 php.ini");
  EXPECT_EQ(
      minphp({"-c", ".", "-r",
              "echo error_reporting(), ini_get('max_execution_time'), get_cfg_var('engine'), get_cfg_var('list')[0];"}),
      "30711015");
  EXPECT_EQ(minphp({"-r", report}), "14 ");
}

TEST_F(Cli, TheEnvironmentNamesTheFileAndTheFoldersToScan) {
  save("main.conf", "precision=5\nbroken=(\nprecision=4");
  save("20-b.ini", "precision=8");
  save("10-a.ini", "precision=7");
  const auto run = [&](const std::string& line) {
    return run_process({"/bin/sh", "-c", line, cli_path(), report}, "", folder).output;
  };
  EXPECT_EQ(run(R"(PHPRC=main.conf "$0" -r "$1")"), "PHP:  syntax error, unexpected END_OF_LINE in " +
                                                        (folder / "main.conf").string() + " on line 3\n5 main.conf");
  EXPECT_EQ(run(R"(PHP_INI_SCAN_DIR=. "$0" -r "$1"'echo php_ini_scanned_files();')"), "8 ./10-a.ini,\n./20-b.ini\n");
  EXPECT_EQ(run(R"(PHPRC=main.conf PHP_INI_SCAN_DIR=. "$0" -nr "$1")"), "14 ");
}

TEST_F(Cli, AutomaticFilesSurroundTheScript) {
  save("before.php", "<?php $word = 'a';");
  save("after.php", "c");
  save("a.php", "<?= $word ?>b");
  EXPECT_EQ(minphp({"-d", "auto_prepend_file=before.php", "-d", "auto_append_file=after.php", "a.php"}), "abc");
}

TEST_F(Cli, CodeRunsForEachLineOfInput) {
  save("line.php", "<?= strrev($argn) ?>");
  EXPECT_EQ(minphp({"-B", "$all = '';", "-R", "$all .= \"$argi:$argn \";", "-E", "echo $all;"}, "ab\r\ncd"),
            "1:ab 2:cd ");
  EXPECT_EQ(minphp({"-F", "line.php"}, "ab\ncd\n"), "badc");
}

TEST_F(Cli, OptionsDescribeTheEngineAndShowSource) {
  save("a.php", "<?php  /* c */ f();");
  EXPECT_EQ(minphp({"-w", "a.php"}), "<?php  f();");
  EXPECT_TRUE(minphp({"-s", "a.php"}).starts_with("<pre><code"));
  EXPECT_NE(minphp({"-m"}).find("\nCore\nctype\n"), std::string::npos);
  EXPECT_TRUE(minphp({"-i"}).starts_with("phpinfo()\nPHP Version => 8.5"));
  EXPECT_NE(minphp({"-n", "--ini"}).find("Loaded Configuration File:         (none)\n"), std::string::npos);
  EXPECT_EQ(minphp({"-n", "-d", "precision=3", "--ini=diff"}),
            "Non-default INI settings:\nprecision: \"14\" -> \"3\"\n");
  EXPECT_TRUE(minphp({"--rc", "stdClass"}).starts_with("Class [ <internal:Core> class stdClass ]"));
  EXPECT_EQ(minphp({"--ri", "JSON"}), "\njson\n\njson support => enabled\n");
  EXPECT_EQ(minphp({"--re", "nope"}), "Exception: Extension \"nope\" does not exist\n[1]");
}

}  // namespace
}  // namespace minphp::test
