--TEST--
Stepping by hand through a file, a pattern, a folder and a tree
--FILE--
<?php
$folder = sys_get_temp_dir() . '/stepping' . getmypid();
mkdir($folder);
file_put_contents("$folder/a.txt", "one\ntwo");
$file = new SplFileObject("$folder/a.txt");
for ($file->rewind(); $file->valid(); $file->next()) echo json_encode($file->__toString()), "\n";
echo (new GlobIterator("$folder/*.txt"))->count(), "\n";
$listing = dir($folder);
$count = function () use ($listing) { for ($n = 0; $listing->read() !== false; ++$n); return $n; };
echo $listing instanceof Directory ? $count() : 0, $count(), $listing->rewind(), $count(), $listing->close(), "\n";
unlink("$folder/a.txt");
rmdir($folder);
$tree = new RecursiveTreeIterator(new RecursiveArrayIterator(['a' => ['b' => 1], 'c' => 2]), 0);
for ($tree->rewind(); $tree->valid(); $tree->next()) echo $tree->key(), "\n";
--EXPECT--
"one\n"
"two"
1
303
|-a
| \-b
\-c
