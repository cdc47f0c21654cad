//! Holds the reference's source to the constraints that it states.

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};

const SOURCE: &str = include_str!("../src/lib.rs");
const PAGE_LINES: usize = 60;

/// Everything in `source` that breaks a constraint. That it is laid out by rustfmt is checked by the linter.
fn breaches(source: &str) -> Vec<String> {
    let mut found = Breaches::default();
    found.visit_file(&syn::parse_file(source).unwrap());
    found.check_words(source.parse().unwrap());
    found.0
}

#[derive(Default)]
struct Breaches(Vec<String>);

impl Breaches {
    /// Tokens, unlike syntax trees, also show what is inside a macro.
    fn check_words(&mut self, tokens: TokenStream) {
        for token in tokens {
            match token {
                TokenTree::Group(group) => self.check_words(group.stream()),
                TokenTree::Ident(word) => {
                    let word = word.to_string();
                    let banned = ["if", "else", "match", "matches", "for", "while", "loop", "struct", "enum"];
                    if banned.contains(&word.as_str()) || word.contains("Cell") {
                        self.0.push(word);
                    }
                }
                _ => {}
            }
        }
    }
}

impl Visit<'_> for Breaches {
    fn visit_block(&mut self, body: &syn::Block) {
        let braces = body.brace_token.span;
        if braces.close().start().line - braces.open().start().line > 4 {
            self.0.push("a long body".into());
        }
        visit::visit_block(self, body);
    }

    fn visit_item_fn(&mut self, function: &syn::ItemFn) {
        if function.attrs.iter().any(|attribute| attribute.path().segments[0].ident == "rustfmt") {
            self.0.push("a function hidden from rustfmt".into());
        }
        visit::visit_item_fn(self, function);
    }
}

#[test]
fn the_reference_keeps_its_constraints() {
    assert_eq!(breaches(SOURCE), [""; 0]);
    assert!(SOURCE.lines().count() <= PAGE_LINES);
}

#[test]
fn each_breach_would_be_found() {
    assert_eq!(breaches("fn f() { if a {} }"), ["if"]);
    assert_eq!(breaches("fn f() { g!(match a {}) }"), ["match"]);
    assert_eq!(breaches("fn f() { for a in b { while c { loop {} } } }"), ["for", "while", "loop"]);
    assert_eq!(breaches("type Cell = (i64, i64);"), ["Cell"]);
    assert_eq!(breaches("fn f() {\na;\nb;\nc;\n}"), [""; 0]);
    assert_eq!(breaches("fn f() {\na;\nb;\nc;\nd;\n}"), ["a long body"]);
    assert_eq!(breaches("#[rustfmt::skip] fn f() {}"), ["a function hidden from rustfmt"]);
}
