--TEST--
The engines show and serialise their states
--FILE--
<?php
use Random\Engine\{Mt19937, PcgOneseq128XslRr64, Xoshiro256StarStar};
foreach ([new Mt19937(1, MT_RAND_MT19937), new PcgOneseq128XslRr64(1), new Xoshiro256StarStar(1)] as $engine) {
    echo md5(json_encode($engine->__serialize())), ' ', md5(json_encode($engine->__debugInfo())), "\n";
}
echo get_class((new Random\Randomizer($engine))->__serialize()[0]['engine']), "\n";
--EXPECT--
d69eb6fadeebf8ce86f41b3d02239c26 768ac245303f48269321d0686c6ccc2d
2738609c998f32afc8d2b1988099d352 7e48bca937fad714906507719019bd53
d70aec0924bf687666f6922810508361 312fb318c21dc522cf70068ec4848823
Random\Engine\Xoshiro256StarStar
