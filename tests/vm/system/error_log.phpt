--TEST--
error_log() appends to a file
--FILE--
<?php
$path = tempnam(sys_get_temp_dir(), 'log');
error_log("one\n", 3, $path);
ini_set('error_log', $path);
error_log('two');
echo preg_replace('/\[\d\d-\w{3}-\d{4} [\d:]{8} UTC\]/', '[now]', file_get_contents($path));
unlink($path);
--EXPECT--
one
[now] two
