//! Putting a module's functions in the order of their names.
//!
//! The copies of a generic function then lie together, and gzip makes the code about a tenth smaller.

use std::collections::BTreeMap;
use std::convert::Infallible;

use wasm_encoder::reencode::{self, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{
    CodeSectionReader, CustomSectionReader, FunctionSectionReader, KnownCustom, Name, Parser,
    Payload, TypeRef,
};

type Done<T = ()> = Result<T, reencode::Error>;

struct Ordering {
    /// The module's own functions in their new order, each by its old place among them.
    order: Vec<usize>,
    /// By its old one. Imported functions come first, and keep theirs.
    new_index: Vec<u32>,
}

/// The module in that order, without its names or any other custom section.
pub fn by_name(wasm: &[u8]) -> Done<Vec<u8>> {
    let (mut imported, mut own, mut names) = (0, 0, BTreeMap::new());
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::ImportSection(section) => {
                for import in section.into_imports() {
                    imported += usize::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::FunctionSection(section) => own = section.count() as usize,
            Payload::CustomSection(section) => names.extend(function_names(&section)?),
            _ => {}
        }
    }
    let mut order: Vec<usize> = (0..own).collect();
    order.sort_by_key(|place| names.get(&(imported + place)));
    let mut new_index: Vec<u32> = (0..(imported + own) as u32).collect();
    for (new, old) in order.iter().enumerate() {
        new_index[imported + old] = (imported + new) as u32;
    }
    let mut module = Module::new();
    Ordering { order, new_index }.parse_core_module(&mut module, Parser::new(0), wasm)?;
    Ok(module.finish())
}

/// Each function's index, and its name without the hash that tells a generic's copies apart.
fn function_names<'a>(section: &CustomSectionReader<'a>) -> Done<Vec<(usize, &'a str)>> {
    let KnownCustom::Name(parts) = section.as_known() else { return Ok(Vec::new()) };
    let mut all = Vec::new();
    for part in parts {
        let Name::Function(names) = part? else { continue };
        for naming in names {
            let wasmparser::Naming { index, name } = naming?;
            all.push((index as usize, name.rsplit_once("::h").map_or(name, |parts| parts.0)));
        }
    }
    Ok(all)
}

impl Reencode for Ordering {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> Done<u32> {
        Ok(self.new_index[old as usize])
    }

    fn parse_function_section(
        &mut self,
        new: &mut FunctionSection,
        old: FunctionSectionReader,
    ) -> Done {
        let types = old.into_iter().collect::<Result<Vec<_>, _>>()?;
        for &place in &self.order {
            new.function(types[place]);
        }
        Ok(())
    }

    fn parse_code_section(&mut self, new: &mut CodeSection, old: CodeSectionReader) -> Done {
        let bodies = old.into_iter().collect::<Result<Vec<_>, _>>()?;
        let mut order = self.order.clone().into_iter();
        order.try_for_each(|place| self.parse_function_body(new, bodies[place].clone()))
    }

    fn parse_custom_section(&mut self, _: &mut Module, _: CustomSectionReader) -> Done {
        Ok(())
    }
}
