--TEST--
ob_iconv_handler() converts to the output's encoding
--FILE--
<?php
ini_set('output_encoding', 'ISO-8859-1');
echo bin2hex(ob_iconv_handler('é', PHP_OUTPUT_HANDLER_START | PHP_OUTPUT_HANDLER_FINAL)), "\n";
--EXPECT--
e9
