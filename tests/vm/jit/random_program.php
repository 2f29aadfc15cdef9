<?php
// Prints the random PHP program with the seed $argv[1]. It ends by itself, and prints all that it has computed.
// Most programs are type-stable until late in a hot loop; fuzz/random_programs/README.md tells how.
declare(strict_types=1);

foreach (['Grammar', 'Expander', 'Layout', 'CostModel', 'ThemedProgram', 'UnstableProgram'] as $class) {
    require __DIR__ . "/../../../fuzz/random_programs/$class.php";
}

$seed = (int) $argv[1];
mt_srand($seed);
echo ($seed % 10 === 0 ? new UnstableProgram() : new ThemedProgram())->program();
