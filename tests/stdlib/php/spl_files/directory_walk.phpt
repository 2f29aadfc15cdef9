--TEST--
A folder is walked to its files, and can be removed from the inside out
--FILE--
<?php
$root = tempnam(sys_get_temp_dir(), 'spl');
unlink($root);
mkdir("$root/inner", recursive: true);
file_put_contents("$root/inner/note.tar.gz", 'four');
$walk = new RecursiveIteratorIterator(new RecursiveDirectoryIterator($root, FilesystemIterator::SKIP_DOTS), RecursiveIteratorIterator::CHILD_FIRST);
foreach ($walk as $path => $file) {
    echo $walk->getSubPathname(), ' ', $file->getType(), ' ', $file->isFile() ? $file->getSize() . $file->getExtension() : '-', "\n";
    $file->isDir() ? rmdir($path) : unlink($path);
}
rmdir($root);
try { (new SplFileInfo('no/such/file'))->getSize(); } catch (RuntimeException $e) { echo $e->getMessage(), "\n"; }
--EXPECT--
inner/note.tar.gz file 4gz
inner dir -
SplFileInfo::getSize(): stat failed for no/such/file
