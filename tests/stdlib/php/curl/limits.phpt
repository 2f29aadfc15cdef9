--TEST--
A decompression bomb meets the memory limit, and cookies are saved when the script ends
--FILE--
<?php
require 'server.inc';
$url = start_server();
$run = fn (string $code) => shell_exec(escapeshellarg(PHP_BINARY) . ' -d memory_limit=8M -r ' . escapeshellarg("require 'server.inc'; $code") . ' 2>&1');
exec('head -c 30000000 /dev/zero | gzip > bomb');
var_dump(str_contains($run("curl_exec(handle('$url/file?name=bomb', [CURLOPT_ENCODING => '']));"), 'Allowed memory size'));
$run("curl_exec(\$kept = handle('$url/cookie', [CURLOPT_COOKIEJAR => 'jar'])); \$more = [\$kept]; exit;");
var_dump(str_contains(file_get_contents('jar'), "tree\toak"));
--EXPECT--
bool(true)
bool(true)
