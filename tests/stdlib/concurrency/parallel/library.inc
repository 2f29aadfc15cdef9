<?php
namespace Library;

const VERSION = 4;
function helper(): string { return 'helper'; }
class Lazy { function describe(): string { return helper() . VERSION; } }
