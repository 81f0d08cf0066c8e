//! Gets back what the line editor has read past the end of a line.
//!
//! It reads many keys at once, and keeps the rest where no goal can reach them. So Enter does not end
//! the line: it makes the terminal stop waiting, and the keys that follow are gathered here until the
//! editor finds none, which it takes for the end of the input.

use super::editor::CONTROL_D;
use rustyline::{
    Cmd, ConditionalEventHandler, Event, EventContext, EventHandler, KeyCode, KeyEvent, Modifiers,
    Movement, RepeatCount,
};
use std::sync::{Arc, Mutex};

/// Once Enter is pressed: the line, and what has been typed since.
#[derive(Clone, Default)]
pub struct TypeAhead(Arc<Mutex<Option<(String, String)>>>);

impl TypeAhead {
    pub fn handler(&self) -> EventHandler {
        EventHandler::Conditional(Box::new(self.clone()))
    }

    pub fn take(&self) -> Option<(String, String)> {
        self.0.lock().ok()?.take()
    }
}

impl ConditionalEventHandler for TypeAhead {
    fn handle(&self, event: &Event, _: RepeatCount, _: bool, line: &EventContext) -> Option<Cmd> {
        let (&KeyEvent(key, modifiers), mut gathered) = (event.get(0)?, self.0.lock().ok()?);
        let is_enter = matches!(
            (key, modifiers),
            (KeyCode::Enter, Modifiers::NONE) | (KeyCode::Char('J' | 'M'), Modifiers::CTRL)
        );
        let Some((_, ahead)) = &mut *gathered else {
            return (is_enter && crate::host::stop_waiting_for_keys()).then(|| {
                *gathered = Some((line.line().into(), String::new()));
                Cmd::Move(Movement::EndOfBuffer)
            });
        };
        match (key, modifiers) {
            _ if is_enter => ahead.push('\n'),
            (KeyCode::Char('C'), Modifiers::CTRL) => ahead.clear(),
            (KeyCode::Char('D'), Modifiers::CTRL) => ahead.push(CONTROL_D),
            (KeyCode::Char(character), Modifiers::NONE) => ahead.push(character),
            (KeyCode::Tab, _) => ahead.push('\t'),
            (KeyCode::Backspace, _) if !ahead.ends_with('\n') => _ = ahead.pop(),
            _ => {}
        }
        Some(Cmd::Noop)
    }
}
