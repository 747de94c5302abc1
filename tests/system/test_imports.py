"""Imports are resolved as each ecosystem does it. A table's rows are edits to its project."""

from support.changes import ChangeCase


class ImportChecks:
    """Mixed into a case that has `project` and the tables."""

    cycles = ()

    def test_a_broken_reference_blocks(self):
        for edits in self.broken:
            with self.subTest(edits):
                self.assert_blocks(self.trial(self.project, edits), "broken_reference")

    def test_a_sound_edit_passes(self):
        for edits in self.sound:
            with self.subTest(edits):
                self.assert_passes(self.trial(self.project, edits))

    def test_the_importers_of_a_file_are_its_blast_radius(self):
        self.commit(self.project)
        imported, importers = self.importers
        self.assertEqual(self.start(imported)["blast_radius"]["direct_dependents"], importers)


class CycleChecks(ImportChecks):
    def test_a_new_cycle_blocks_and_an_old_one_does_not(self):
        for edits in self.cycles:
            with self.subTest(edits):
                self.assert_blocks(self.trial(self.project, edits), "import_cycle")
                shifted = {path: "\n" + text for path, text in edits.items()}
                self.assert_passes(self.trial(self.project | edits, shifted))


class PythonTest(CycleChecks, ChangeCase):
    TAX = "def rate():\n    return 2\n"
    project = {
        "src/shop/__init__.py": "from .tax import *\n",
        "src/shop/tax.py": TAX,
        "src/shop/cart.py": "from .tax import rate\nTOTAL = rate()\n",
        "src/shop/web/__init__.py": "",
        "src/shop/web/views.py": "from ..cart import TOTAL\n",
        "src/shop/lazy.py": "def __getattr__(name):\n    return name\n",
        "run.py": "import shop.web.views\n",
        ".gitignore": "_version.py\n",
    }
    importers = ("src/shop/tax.py", ["src/shop/__init__.py", "src/shop/cart.py"])
    broken = [
        {"src/shop/tax.py": "def levy():\n    return 2\n"},
        {"src/shop/tax.py": None},
        {"src/shop/web/views.py": None},
        {"src/shop/cart.py": "def f():\n    TOTAL = 1\n"},
        {"run.py": "import shop.absent\n"},
        {"run.py": "from shop import absent\n"},
        {"run.py": "from shop.tax import rate, absent as other\n"},
        {"run.py": "def main():\n    from shop.tax import absent\n"},
        {"src/shop/web/views.py": "from ..absent import TOTAL\n"},
        {"src/shop/web/views.py": "from . import absent\n"},
    ]
    sound = [
        {"run.py": "import os.path\nfrom requests import anything\n"},
        {"run.py": "from shop import rate, cart, web\nfrom shop.web import views\n"},
        {"run.py": "from shop.lazy import anything\n"},
        {"run.py": "from shop.tax import __name__\n"},
        {"run.py": "from shop._version import number\n"},
        {"run.py": "try:\n    from shop import absent\nexcept ImportError:\n    absent = None\n"},
        {"run.py": "from shop.plugins import pdf\n", "src/shop/plugins/pdf.py": ""},
        {"src/shop/tax.py": "from .levy import rate\n", "src/shop/levy.py": TAX},
        {"src/shop/tax.py": None, "src/shop/tax/__init__.py": TAX},
        {"src/shop/tax.py": "if True:\n    rate, other = int, 1\n"},
        {"src/shop/tax.py": "def rate():\n    from .cart import TOTAL\n    return TOTAL\n"},
        {"src/shop/tax.py": "import typing\nif typing.TYPE_CHECKING:\n    from .cart import TOTAL\n" + TAX},
    ]
    cycles = [{"src/shop/tax.py": "from .cart import TOTAL\n" + TAX},
              {"src/shop/tax.py": "import shop.web.views\n" + TAX}]


class TypeScriptTest(CycleChecks, ChangeCase):
    TAX = "export const rate = 2;\nexport interface Tax { rate: number }\n"
    project = {
        "tsconfig.json": '{\n  // Comments are allowed.\n  "extends": "./tsconfig.base.json",\n}\n',
        "tsconfig.base.json": '{"compilerOptions": {"baseUrl": ".", "paths": {"@/*": ["src/*"]}}}\n',
        "src/tax.ts": TAX,
        "src/cart.ts": "import { rate } from './tax';\nexport const total = rate;\n"
                       "export type Cart = number[];\n",
        "src/ui/index.ts": "export * from './button';\n",
        "src/ui/button.tsx": "import { rate } from '@/tax';\nexport const Button = () => <b>{rate}</b>;\n",
        "src/app.tsx": "import { Button } from './ui';\nexport default <Button />;\n",
        "src/style.css": "",
    }
    importers = ("src/tax.ts", ["src/cart.ts", "src/ui/button.tsx"])
    broken = [
        {"src/tax.ts": "const rate = 2;\nexport {};\n"},
        {"src/tax.ts": None},
        {"src/ui/index.ts": None},
        {"src/ui/button.tsx": "export const Knob = () => <b />;\n"},
        {"src/new.ts": "import './absent';\n"},
        {"src/new.ts": "import { absent } from '@/tax';\n"},
        {"src/new.ts": "import { rate } from '@/absent';\n"},
        {"src/new.ts": "import tax from './tax';\n"},
        {"src/new.ts": "import type { Absent } from './tax';\n"},
        {"src/new.tsx": "export { absent } from './tax.js';\n"},
        {"src/new.ts": "export const load = () => import('./absent');\n"},
    ]
    sound = [
        {"src/new.ts": "import React from 'react';\nimport { a } from '@scope/name';\nimport 'node:fs';\n"},
        {"src/new.ts": "import { rate, type Tax } from './tax.js';\nimport app from './app';\n"},
        {"src/new.ts": "import { Button } from '@/ui';\nimport { total } from 'src/cart';\n"},
        {"src/new.ts": "import './style.css';\nimport text from './style.css?raw';\n"},
        {"src/tax.ts": None, "src/tax/index.ts": TAX},
        {"src/tax.ts": "const levy = 2;\nexport { levy as rate };\n"},
        {"src/tax.ts": "import type { Cart } from './cart';\nexport let cart: Cart;\n" + TAX},
        {"src/tax.ts": "import { type Cart } from './cart';\nexport let cart: Cart;\n" + TAX},
        {"src/tax.ts": "import { Cart } from './cart';\nexport let cart: Cart;\n" + TAX},
        {"src/tax.ts": "export const load = () => import('./cart');\n" + TAX},
    ]
    cycles = [{"src/tax.ts": "import { total } from './cart';\nexport const twice = total * 2;\n" + TAX},
              {"src/tax.ts": "import '@/app';\n" + TAX},
              {"src/ui/button.tsx": "import app from '../app';\nexport const Button = () => <b>{app}</b>;\n"}]


class JavaScriptTest(CycleChecks, ChangeCase):
    TAX = "export const rate = 2;\n"
    project = {
        "tax.js": TAX,
        "cart.mjs": "import { rate } from './tax.js';\nexport default rate;\n",
        "old/index.js": "module.exports = { fee: 1 };\n",
        "main.cjs": "const { fee } = require('./old');\n",
        "data.json": "{}\n",
    }
    importers = ("old/index.js", ["main.cjs"])
    broken = [
        {"tax.js": "export const levy = 2;\n"},
        {"tax.js": None},
        {"old/index.js": None},
        {"new.js": "require('./absent');\n"},
        {"new.jsx": "import { absent } from './tax';\n"},
    ]
    sound = [
        {"new.js": "import old, { fee } from './old';\nimport cart from './cart.mjs';\n"},
        {"new.js": "require('fs');\nrequire('./data');\nrequire('./' + name);\n"},
        {"new.js": "try { require('./absent'); } catch {}\n"},
        {"tax.js": "export const { rate } = settings;\n"},
        {"old/index.js": "exports.fee = function () { return require('../main.cjs'); };\n"},
    ]
    cycles = [{"tax.js": "import cart from './cart.mjs';\n" + TAX},
              {"old/index.js": "module.exports = require('../main.cjs');\n"}]


class GoTest(CycleChecks, ChangeCase):
    RATE = "func Rate() int { return 2 }\n"
    project = {
        "api/go.mod": "module example.com/shop\n\ngo 1.22\n",
        "api/tax/tax.go": "package tax\n" + RATE,
        "api/cart/cart.go": 'package cart\nimport "example.com/shop/tax"\nvar Total = tax.Rate()\n',
    }
    importers = ("api/tax/tax.go", ["api/cart/cart.go"])
    broken = [
        {"api/tax/tax.go": "package tax\nfunc Levy() int { return 2 }\n"},
        {"api/tax/tax.go": None},
        {"api/main.go": 'package main\nimport _ "example.com/shop/absent"\n'},
        {"api/main.go": 'package main\nimport levy "example.com/shop/tax"\nvar a = levy.Absent\n'},
    ]
    sound = [
        {"api/main.go": 'package main\nimport (\n\t"fmt"\n\t_ "example.com/shopping/a"\n)\n'
                        'var a = fmt.Sprint()\n'},
        {"api/tax/tax.go": None, "api/tax/rate.go": "package tax\n" + RATE},
        {"api/tax/tax.go": "package tax\nvar (\n\tOther, Rate = 1, func() int { return 2 }\n)\n"},
        {"api/main.go": 'package main\nimport "example.com/shop/tax"\nvar a = tax.Rate()\n'
                        "func f(tax Form) int { return tax.Field }\n"},
        {"api/tax/tax_test.go": 'package tax_test\nimport "example.com/shop/cart"\nvar a = cart.Total\n'},
        {"api/tax/gen.go": '//go:build ignore\n\npackage main\nimport _ "example.com/shop/cart"\n'},
    ]
    cycles = [{"api/tax/tax.go": 'package tax\nimport _ "example.com/shop/cart"\n' + RATE},
              {"api/tax/more.go": 'package tax\nimport "example.com/shop/cart"\nvar A = cart.Total\n'}]


class RustTest(ImportChecks, ChangeCase):
    RATE = "pub fn rate() -> u8 { 2 }\n"
    project = {
        "Cargo.toml": '[package]\nname = "my-shop"\n',
        "src/lib.rs": "pub mod cart;\npub mod tax;\n",
        "src/tax.rs": RATE,
        "src/cart/mod.rs": "mod line;\nuse crate::tax::rate;\npub struct Cart;\n",
        "src/cart/line.rs": "use super::Cart;\n",
        "examples/till.rs": "use my_shop::{cart::{self, Cart as Basket}, tax::rate};\n",
    }
    importers = ("src/cart/line.rs", ["src/cart/mod.rs"])
    broken = [
        {"src/tax.rs": "pub fn levy() -> u8 { 2 }\n"},
        {"src/tax.rs": "#[inline]\npub fn levy() -> u8 { 2 }\n"},
        {"src/tax.rs": None},
        {"src/cart/line.rs": None},
        {"src/lib.rs": "pub mod cart;\n"},
        {"src/tax.rs": "mod absent;\n" + RATE},
        {"src/cart/line.rs": "use crate::tax::{rate, absent};\n"},
        {"examples/till.rs": "use my_shop::tax::absent;\n"},
    ]
    sound = [
        {"src/cart/line.rs": "use std::fmt;\nuse serde::Anything;\nuse crate::tax::*;\n"},
        {"src/tax.rs": None, "src/tax/mod.rs": RATE},
        {"src/tax.rs": "mod levy;\npub use self::levy::rate;\n", "src/tax/levy.rs": RATE},
        {"src/tax.rs": "mod levy;\npub use levy::*;\n", "src/tax/levy.rs": RATE},
        {"src/tax.rs": "define_rate!();\n"},
        {"src/tax.rs": '#[path = "../elsewhere.rs"]\nmod moved;\n' + RATE, "elsewhere.rs": ""},
        {"src/tax.rs": RATE + "#[cfg(test)]\nmod tests {\n    use super::rate;\n}\n"},
        {"src/tax.rs": "use crate::cart::Cart;\n" + RATE},
    ]


class JavaTest(ImportChecks, ChangeCase):
    TAX, CART = "src/main/java/shop/tax/Tax.java", "src/main/java/shop/Cart.java"
    MEMBERS = "{ public static int rate() { return 2; } public enum Kind {} }\n"
    project = {
        TAX: "package shop.tax;\npublic class Tax " + MEMBERS,
        CART: "package shop;\nimport shop.tax.Tax;\nimport shop.tax.Tax.Kind;\n"
              "import static shop.tax.Tax.rate;\npublic class Cart {}\n",
    }
    importers = (TAX, [CART])
    broken = [
        {TAX: None},
        {TAX: "package shop.levy;\npublic class Tax " + MEMBERS},
        {TAX: "package shop.tax;\nclass Levy " + MEMBERS},
        {TAX: "package shop.tax;\npublic class Tax { public enum Kind {} }\n"},
        {TAX: "package shop.tax;\npublic class Tax { public static int rate() { return 2; } }\n"},
    ]
    sound = [
        {CART: "package shop;\nimport java.util.List;\nimport shop.tax.*;\npublic class Cart {}\n"},
        {CART: "package shop;\nimport shop.tax.MadeByTheBuild;\npublic class Cart {}\n"},
        {TAX: None, "core/Tax.java": project[TAX]},
        {TAX: None, CART: "package shop;\npublic class Cart {}\n"},
        {TAX: "package shop.tax;\nimport shop.Cart;\npublic class Tax " + MEMBERS},
    ]


class CTest(ImportChecks, ChangeCase):
    project = {
        "include/shop/tax.h": "int rate(void);\n",
        "src/cart.h": '#include "shop/tax.h"\n',
        "src/cart.c": '#include <time.h>\n#include "cart.h"\n',
        "src/time.h": "",
    }
    importers = ("include/shop/tax.h", ["src/cart.h"])
    broken = [{"src/cart.h": None}, {"include/shop/tax.h": None, "include/shop/levy.h": "int rate(void);\n"}]
    sound = [
        {"src/cart.c": '#include <stdio.h>\n#include "config.h"\n'},
        {"src/time.h": None},
        {"include/shop/tax.h": None, "lib/shop/tax.h": "int rate(void);\n"},
        {"include/shop/tax.h": '#pragma once\n#include "../../src/cart.h"\n'},
    ]


class CppTest(ImportChecks, ChangeCase):
    project = {
        "include/shop/tax.hpp": "namespace shop { int rate(); }\n",
        "src/cart.hpp": "class Cart {};\n",
        "src/web/view.cc": '#include <shop/tax.hpp>\n#include <vector>\n#include "../cart.hpp"\n',
    }
    importers = ("src/cart.hpp", ["src/web/view.cc"])
    broken = [{"src/cart.hpp": None}, {"include/shop/tax.hpp": None}]
    sound = [
        {"src/web/view.cc": '#include <boost/any.hpp>\n#include "view.pb.h"\n'},
        {"src/cart.hpp": None, "src/web/view.cc": "#include <shop/tax.hpp>\n"},
    ]
