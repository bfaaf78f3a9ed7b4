//! The manual page and shell completions, made from the definitions of the options.

use std::io::{self, Write};

use clap::{Arg, Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;

use super::Arguments;

const CLOSING_SECTIONS: &str = "\
.SH ENVIRONMENT
.TP
.B SOFTVIEW_SIMD
Caps the vector instructions that are used, at a level such as avx2.
.SH \"EXIT STATUS\"
0 on success, 1 if a model could not be read or a file could not be written, and 2 for a mistake in the arguments.
";

/// The script that completes commands in `shell`.
pub fn completions(shell: Shell) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "softview", &mut script);
    script
}

/// One page for all the commands.
pub fn page() -> io::Result<Vec<u8>> {
    let mut root = Arguments::command().disable_help_subcommand(true);
    root.build();
    let mut page = Vec::new();
    let man = Man::new(root.clone());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_description_section(&mut page)?;
    man.render_options_section(&mut page)?;
    root.get_subcommands().try_for_each(|command| command_section(command, &mut page))?;
    page.write_all(CLOSING_SECTIONS.as_bytes())?;
    Ok(page)
}

/// A section for one command. The view options have theirs already.
fn command_section(command: &Command, page: &mut Vec<u8>) -> io::Result<()> {
    let is_shared = |option: &Arg| option.get_help_heading() == Some(super::view::HEADING);
    let own = command.clone().mut_args(|option| if is_shared(&option) { option.hide(true) } else { option });
    let (man, mut parts) = (Man::new(own), Vec::new());
    man.render_synopsis_section(&mut parts)?;
    man.render_description_section(&mut parts)?;
    man.render_options_section(&mut parts)?;
    if command.get_arguments().any(is_shared) {
        writeln!(parts, ".PP\nIt also takes the view options.")?;
    }
    writeln!(page, ".SH \"SOFTVIEW {}\"", command.get_name().to_uppercase())?;
    // The parts come as sections of their own, and become paragraphs of this one.
    let parts = String::from_utf8_lossy(&parts);
    parts.lines().try_for_each(|line| writeln!(page, "{}", if line.starts_with(".SH") { ".PP" } else { line }))
}
