--TEST--
What SplFileInfo and the directory iterators tell of a file
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
mkdir('top/inner', recursive: true);
file_put_contents('top/inner/notes.txt', 'abc');
touch('top/inner/notes.txt', 2000, 1000);
chmod('top/inner/notes.txt', 0640);
symlink('top/inner/notes.txt', 'shortcut');
class Described extends SplFileInfo {}

$file = new SplFileInfo('top/inner/notes.txt');
$status = stat($file);
show($file->getPath(), $file->getFilename(), $file->getBasename('.txt'), $file->getPathname(), $file->__toString(), $file->__debugInfo());
show(decoct($file->getPerms()), $file->getATime(), $file->getMTime());
show([$file->getInode(), $file->getOwner(), $file->getGroup(), $file->getCTime()] === [$status['ino'], $status['uid'], $status['gid'], $status['ctime']]);
foreach ([$file, new SplFileInfo('missing'), $link = new SplFileInfo('shortcut')] as $each) {
    show($each->isReadable(), $each->isWritable(), $each->isExecutable(), $each->isLink(), $each->getRealPath() === realpath($file));
}
show($link->getLinkTarget(), $file->getFileInfo()::class, $file->setInfoClass('Described'), $file->getFileInfo()::class, (string) $file->getPathInfo());

// A folder's order is the file system's.
$folder = new DirectoryIterator('top/inner');
for ($folder->rewind(); $folder->valid(); $folder->next()) {
    $seen[$folder->getFilename()] = [$folder->isDot(), $folder->getBasename('.txt'), $folder->__toString(), $folder->current() === $folder];
    $names[$folder->key()] = $folder->getFilename();
}
ksort($seen);
show($seen, array_keys($names), $folder->seek(1), $folder->getFilename() === $names[1]);

$folder = new FilesystemIterator('top/inner');
show($folder->rewind(), $folder->key(), $folder->current()::class, $folder->getFlags());
show($folder->setFlags($folder::KEY_AS_FILENAME | $folder::CURRENT_AS_PATHNAME), $folder->key(), $folder->current(), $folder->getFlags());
$folder = new RecursiveDirectoryIterator('top', FilesystemIterator::SKIP_DOTS);
$inner = $folder->getChildren();
show($folder->hasChildren(), $folder->getSubPath(), $inner->hasChildren(), $inner->getSubPath(), $inner->getSubPathname());
array_map(unlink(...), ['shortcut', 'top/inner/notes.txt']);
array_map(rmdir(...), ['top/inner', 'top']);
--EXPECT--
["top/inner","notes.txt","notes","top/inner/notes.txt","top/inner/notes.txt",{"\u0000SplFileInfo\u0000pathName":"top/inner/notes.txt","\u0000SplFileInfo\u0000fileName":"notes.txt"}]
["100640",1000,2000]
[true]
[true,true,false,false,true]
[false,false,false,false,false]
[true,true,false,true,true]
["top/inner/notes.txt","SplFileInfo",null,"Described","top/inner"]
[{".":[true,".",".",true],"..":[true,"..","..",true],"notes.txt":[false,"notes","notes.txt",true]},[0,1,2],null,true]
[null,"top/inner/notes.txt","SplFileInfo",4096]
[null,"notes.txt","top/inner/notes.txt",288]
[true,"",false,"inner","inner/notes.txt"]
