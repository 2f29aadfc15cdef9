--TEST--
strip_tags ends at the memory limit when a tag does not fit
--INI--
memory_limit=5M
--FILE--
<?php
$html = str_pad('<', 2_000_000, 'a');
$html[-1] = '>';
echo strlen(strip_tags($html)), "\n";
strip_tags($html, '<b>');
--EXPECTF--
0

Fatal error: Allowed memory size of 5242880 bytes exhausted (tried to allocate %d bytes) in %s on line 5
