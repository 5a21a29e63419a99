//! Every shortcut. The page acts on this list, and Settings shows it.

use serde::Serialize;

#[derive(Serialize)]
pub struct Shortcut {
    /// The `data-shortcut` of the button that it presses, or else the tree's action.
    pub name: &'static str,
    /// Those after the first are for browsers that keep it to themselves.
    pub keys: &'static [&'static str],
    #[serde(skip)]
    pub action: &'static str,
    pub reach: Reach,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reach {
    Anywhere,
    /// The text field that has the focus, or else the config while its tab is shown.
    WhatIsEdited,
    /// Not in a text field, and without Ctrl or Alt only while the focus is in the tree.
    Tree,
}

const fn key(name: &'static str, keys: &'static [&'static str], action: &'static str) -> Shortcut {
    Shortcut { name, keys, action, reach: Reach::Anywhere }
}

impl Shortcut {
    const fn only(self, reach: Reach) -> Self {
        Self { reach, ..self }
    }
}

pub const SHORTCUTS: &[Shortcut] = &[
    key("open", &["Ctrl+O"], "Open"),
    key("save", &["Ctrl+S"], "Save"),
    key("reload", &["Ctrl+R"], "Reload from disk"),
    key("reset", &["Ctrl+T", "Ctrl+Shift+X"], "Drop unsaved edits"),
    key("validate", &["Ctrl+E"], "Validate"),
    key("undo", &["Ctrl+Z"], "Undo").only(Reach::WhatIsEdited),
    key("redo", &["Ctrl+Y", "Ctrl+Shift+Z"], "Redo").only(Reach::WhatIsEdited),
    key("dry-run", &["Ctrl+D"], "Dry run"),
    key("search", &["Ctrl+K"], "Search the tree"),
    key("move-up", &["Ctrl+Shift+Up", "Alt+Up"], "Move the entry up").only(Reach::Tree),
    key("move-down", &["Ctrl+Shift+Down", "Alt+Down"], "Move the entry down").only(Reach::Tree),
    key("delete", &["Ctrl+Shift+Delete", "Delete"], "Delete the entry or comment").only(Reach::Tree),
    key("add", &["Ctrl+Shift+Insert", "Plus"], "Add a child").only(Reach::Tree),
    key("rename", &["F2"], "Rename the key").only(Reach::Tree),
    key("unfold", &["*"], "Unfold everything inside").only(Reach::Tree),
    key("zoom-in", &["Ctrl+Plus"], "Zoom in"),
    key("zoom-out", &["Ctrl+Minus"], "Zoom out"),
    key("zoom-reset", &["Ctrl+0"], "Zoom to 100 %"),
    key("settings", &["Ctrl+Shift+S", "Ctrl+,"], "Settings inspector"),
];
