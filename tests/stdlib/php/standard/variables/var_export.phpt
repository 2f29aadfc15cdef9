--TEST--
var_export gives source that reads back as the same value
--FILE--
<?php
enum Mode { case On; }
$value = [PHP_INT_MIN, 1.0, "it's \\ \0", "k'" => (object) ['a' => [Mode::On], 5 => false]];
$source = var_export($value, true);
echo $source, "\n";
var_dump(eval("return $source;") == $value);
--EXPECT--
array (
  0 => -9223372036854775807-1,
  1 => 1.0,
  2 => 'it\'s \\ ' . "\0" . '',
  'k\'' => 
  (object) array(
     'a' => 
    array (
      0 => 
      \Mode::On,
    ),
     '5' => false,
  ),
)
bool(true)
