//! Archives and workbooks are refused until their readers exist.

use super::{Content, Reader};
use crate::config::ZipInput;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::number::DecimalMark;

#[derive(Clone)]
pub enum Archive {}
#[derive(Clone)]
pub struct Workbook;
pub struct Member {
    pub name: String,
}

impl Archive {
    pub fn open(_: Content) -> Fallible<Self> {
        Err(Diagnostic::error("input.unreadable", "archives cannot be read").into())
    }
    pub fn members(&self, _: &ZipInput) -> Fallible<Vec<Member>> {
        match *self {}
    }
    pub fn read(&self, _: &Member) -> Fallible<Reader> {
        match *self {}
    }
}

impl Workbook {
    pub fn open(_: Content) -> Fallible<Self> {
        Err(Diagnostic::error("input.unreadable", "workbooks cannot be read").into())
    }
    pub fn sheet_names(&self) -> std::slice::Iter<'_, String> {
        [].iter()
    }
    pub fn find_sheet(&self, _: &str) -> Option<usize> {
        None
    }
    pub fn read(&self, _: usize, _: Option<u32>, _: DecimalMark) -> Fallible<Reader> {
        Ok(Box::new(std::io::empty()))
    }
}
