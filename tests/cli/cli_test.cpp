// The minphp program, as a person runs it.
#include <sstream>

#include "tests/cli/cli_fixture.h"

namespace minphp::test {
namespace {

TEST_F(Cli, ArgumentsAfterTheFileAreTheScripts) {
  save("a.php",
       "\xef\xbb\xbf#!/usr/bin/env minphp\n<?php echo $argc, implode('|', $_SERVER['argv']), basename(__FILE__);");
  EXPECT_EQ(minphp({"a.php", "-r", "--help"}), "3a.php|-r|--helpa.php");
  EXPECT_EQ(minphp({"-f", "a.php", "--", "-x"}), "2a.php|-xa.php");
}

TEST_F(Cli, ProfileNamesTheFunctionsThatTookTheTime) {
  save("a.php", R"(<?php
    function cpu() { return (int) file_get_contents('/proc/self/schedstat') / 1e9; }
    function spin() { for ($i = 0; $i < 100000; $i++); }
    function digest($text) { return md5($text); }
    for ($end = cpu() + 0.1; cpu() < $end;) spin();
    for ($end = cpu() + 0.1, $text = str_repeat('x', 1 << 20); cpu() < $end;) digest($text);)");
  for (const std::string mode : {"--jit=off", "--jit=always"}) {
    EXPECT_EQ(minphp({mode, "--profile=stacks", "a.php"}), "");
    EXPECT_EQ(
        minphp({"-r", R"(echo preg_match_all('~^/.*a\.php;(spin|digest;md5) \d+$~m', file_get_contents('stacks'));)"}),
        "2");
  }
  EXPECT_NE(minphp({"--profile=missing/stacks", "a.php"}).find("minphp.profile"), std::string::npos);
}

TEST_F(Cli, ProfileNamesInlinedFunctionsAndFusedGenerators) {
  save("a.php", R"(<?php
    function cpu() { return (int) file_get_contents('/proc/self/schedstat') / 1e9; }
    function scramble($n) { return ($n * 31 + 7) % 1009 * 17 % 1013; }
    function numbers() { for ($i = 0; $i < 100000; $i++) yield scramble($i); }
    function total() { $sum = 0; foreach (numbers() as $n) $sum += $n; return $sum; }
    for ($end = cpu() + 0.2; cpu() < $end;) total();)");
  EXPECT_EQ(minphp({"--jit=always", "--profile=stacks", "a.php"}), "");
  // Two digits are more than the time before the loop is compiled could give.
  EXPECT_EQ(minphp({"-r", R"(echo preg_match('~;total;numbers;scramble \d\d+$~m', file_get_contents('stacks'));)"}),
            "1");
}

TEST_F(Cli, RunsCodeAndStandardInput) {
  EXPECT_EQ(minphp({"-r", "echo __FILE__, $argv[1];", "--", "-x"}), "Command line code-x");
  EXPECT_EQ(minphp({"-r", "echo fgets(STDIN);"}, "line"), "line");
  EXPECT_EQ(minphp({"--", "b"}, "a<?php echo $argv[1];"), "ab");
}

TEST_F(Cli, ExitStatusesArePhps) {
  EXPECT_EQ(minphp({"-r", "exit(3);"}), "[3]");
  EXPECT_EQ(minphp({"nope.php"}), "Could not open input file: nope.php: No such file or directory\n[1]");
  EXPECT_EQ(minphp({"."}), "Could not open input file: .: Is a directory\n[1]");
  EXPECT_EQ(minphp({"-r", "1 +;"}),
            "\nParse error: syntax error, unexpected token \";\" in Command line code on line 1\n[255]");
  EXPECT_TRUE(minphp({"-r", "throw new Error('x');"}).ends_with("on line 1\n[255]"));
}

TEST_F(Cli, LintsEachFileWithoutRunningIt) {
  save("good.php", "<?php echo 'ran';");
  save("bad.php", "<?php break;");
  EXPECT_EQ(minphp({"-l", "good.php", "bad.php"}),
            "No syntax errors detected in good.php\n"
            "\nFatal error: 'break' not in the 'loop' or 'switch' context in bad.php on line 1\n"
            "Errors parsing bad.php\n[255]");
}

TEST_F(Cli, SettingsAreReadAsInPhpIni) {
  EXPECT_EQ(minphp({"-d", "error_reporting=E_ALL & ~E_NOTICE", "-dinclude_path=\"a b\"", "-d", "display_errors=Off",
                    "-r", "echo error_reporting(), get_include_path(), ini_get('memory_limit'), $nope;"}),
            "30711a b128M");
  EXPECT_EQ(minphp({"--jit=off", "-r", "echo ini_get('max_execution_time'), ini_set('memory_limit', '1G');"}), "0128M");
}

TEST_F(Cli, SettingsThatItCannotUseArePassedOver) {
  EXPECT_EQ(
      minphp({"-d", "opcache.jit=on", "-d", "date.timezone=Mars", "-r", "var_export(ini_get('opcache.jit'));"}),
      "\nWarning: PHP Startup: Invalid date.timezone value 'Mars', using 'UTC' instead in Unknown on line 0\nfalse");
  EXPECT_EQ(minphp({"-d", "default_charset=ISO-8859-1", "-r", "echo mb_strlen('\xc3\xa9');"}), "2");
}

TEST_F(Cli, DumpsEachStageWithoutRunning) {
  EXPECT_NE(minphp({"--dump=tokens", "-r", "exit(3);"}).find("T_LNUMBER"), std::string::npos);
  for (const char* stage : {"--dump=ast", "--dump=bytecode"}) {
    EXPECT_NE(minphp({stage, "-r", "echo 'marker';"}).find("Echo"), std::string::npos);
    EXPECT_TRUE(minphp({stage, "-r", "1 +;"}).ends_with("[255]"));
  }
}

TEST_F(Cli, ExplainsItself) {
  EXPECT_TRUE(minphp({"--help"}).starts_with("Usage: minphp"));
  EXPECT_EQ(minphp({"--version"}), "minphp " MINPHP_VERSION " (PHP 8.5)\n");
  EXPECT_TRUE(minphp({"--rf", "strlen"}).starts_with("Function [ <internal:"));
  EXPECT_EQ(minphp({"--rf", "nope"}), "Exception: Function nope() does not exist\n[1]");
  EXPECT_EQ(minphp({"-Z"}), "Unknown option -Z.\nTry 'minphp --help'.\n[1]");
  EXPECT_EQ(minphp({"-r"}), "The option -r needs a value.\nTry 'minphp --help'.\n[1]");
  EXPECT_TRUE(minphp({"--jit=maybe"}).starts_with("--jit takes off, auto or always"));
}

TEST_F(Cli, EndsWhenNobodyReadsItsOutput) {
  const std::string pipeline = R"("$0" -r 'while (true) echo "y\n";' | head -n 1)";
  EXPECT_EQ(run_process({"/bin/sh", "-c", pipeline, cli_path()}).output, "y\n");
}

TEST_F(Cli, HintShowsTheLineWithACaret) {
  EXPECT_EQ(hint("<?php\r\n\t$é = 1 +;\r\n"), "  2 | \t$é = 1 +;\n    | \t        ^\n");
  EXPECT_EQ(hint("<?php echo $nope;"), "");
}

TEST_F(Cli, HintNamesAPastedSpace) {
  EXPECT_EQ(hint("<?php $a =\u00a01;"),
            "  1 | <?php $a =\u00a01;\n    |           ^\n"
            "hint: this is a no-break space (U+00A0), as pasted from a web page; type a plain space instead.\n");
}

TEST_F(Cli, HintNamesWhatOnlyPhpHas) {
  EXPECT_TRUE(hint("<?php namespace A; ftp_close();")
                  .ends_with("hint: ftp_close() belongs to PHP's ftp extension, but is not in minphp's subset.\n"));
  EXPECT_TRUE(hint("<?php phpcredits();").ends_with("belongs to PHP, but is not in minphp's subset.\n"));
  EXPECT_EQ(hint("<?php new Domain; // \x1b[2J"), "  1 | <?php new Domain; // ?[2J\n");
}

TEST_F(Cli, ManPageNamesEveryOption) {
  std::ostringstream page;
  page << std::ifstream("cli/minphp.1").rdbuf();
  std::string text = page.str();
  std::erase(text, '\\');
  std::istringstream help(minphp({"--help"}));
  for (std::string line; std::getline(help, line);) {
    if (!line.starts_with("  -")) continue;
    EXPECT_NE(text.find(" " + line.substr(2, line.find_first_of(" =,", 2) - 2)), std::string::npos) << line;
  }
}

}  // namespace
}  // namespace minphp::test
