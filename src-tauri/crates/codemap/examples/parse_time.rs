//! The benchmark's yardstick: the milliseconds to parse the files named on standard input, on all
//! cores, once they are in memory.

use std::{fs, hint::black_box, io, time::Instant};

use localdost_domain::FileClass;
use rayon::prelude::*;

fn main() {
    let is_needed = |path: &String| {
        localdost_codemap::is_mapped(path) && FileClass::of(path) != FileClass::Generated
    };
    let paths = io::stdin().lines().map_while(Result::ok).filter(is_needed);
    let files: Vec<_> =
        paths.filter_map(|path| Some((fs::read_to_string(&path).ok()?, path))).collect();
    let clock = Instant::now();
    files.par_iter().for_each(|(text, path)| drop(black_box(localdost_codemap::parse(path, text))));
    println!("{}", clock.elapsed().as_secs_f64() * 1000.0);
}
