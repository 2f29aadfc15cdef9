--TEST--
A folder's iterator sees what was added before it is rewound, and tells links from folders
--FILE--
<?php
mkdir('rewound/folder', recursive: true);
symlink('folder', 'rewound/link');
$entries = new RecursiveDirectoryIterator('rewound', FilesystemIterator::SKIP_DOTS | FilesystemIterator::KEY_AS_FILENAME);
file_put_contents('rewound/file', 'four');
$seen = [];
foreach ($entries as $name => $info) {
    $seen[$name] = [$entries->hasChildren(), $entries->hasChildren(true), $info->isLink(), $info->isDir()];
}
ksort($seen);
echo json_encode($seen), "\n", (new SplFileInfo('rewound/file'))->getSize(), "\n";

// A folder that has long been as it is.
$old = new FilesystemIterator('/usr');
$old->next();
$names = count(scandir('/usr')) - 2;
var_dump(iterator_count($old) === $names, iterator_count($old) === $names);
--EXPECT--
{"file":[false,false,false,false],"folder":[true,true,false,true],"link":[false,true,true,true]}
4
bool(true)
bool(true)
