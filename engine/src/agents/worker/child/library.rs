//! Loads a library into this process, and reads its tables of strategies.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char};
use std::mem::{ManuallyDrop, MaybeUninit, offset_of};
use std::path::Path;

use itertools::Itertools;
use ringside_sdk::{Table, abi};

use super::buffers::Buffers;
use super::classic::Classic;
use super::instance::Instance;
use super::{OpenStrategy, complaints};
use crate::agents::strategy::{MAX_ITEMS, cut_to_limit};
use crate::agents::worker::messages::Refusal;
use crate::agents::{ParamInfo, StrategyInfo, StrategySetup};
use crate::games::GAMES;
use crate::os;

/// A plugin's strategies. Its code is never unloaded, since its threads may still be running.
pub(crate) struct Library {
    kind: Kind,
    buffers: Buffers,
}

enum Kind {
    Tables(Vec<(abi::Strategy, StrategyInfo)>),
    Classic(Classic),
}

impl Library {
    /// The strategies that are linked into the engine, read through the same tables as any others.
    pub fn built_in() -> Result<Self, Refusal> {
        let tables = GAMES
            .iter()
            .flat_map(|game| (0..game.built_in.len() as u32).map(|index| Table::entry(game.built_in, index)));
        Ok(Self { kind: Self::read_tables(tables)?, buffers: Buffers::default() })
    }

    /// Runs the library's constructors, so the caller must be a worker or mean to trust it.
    pub fn load(path: &Path, binds_itself: bool) -> Result<Self, Refusal> {
        let library = os::library::load(path, binds_itself).map_err(|complaint| complaints::explained(&complaint))?;
        let library = ManuallyDrop::new(library);
        // SAFETY: the ABI gives the symbol this type.
        let entry = unsafe { library.get::<abi::Entry>(abi::ENTRY_NAME) };
        let kind = match entry {
            Ok(entry) => {
                // SAFETY: the ABI lets it be asked for each index up to the first null.
                let tables = (0..).map(|index| unsafe { entry(index) });
                Self::read_tables(tables.take_while(|table| !table.is_null()))?
            }
            Err(_) => Kind::Classic(Classic::find(&library)?),
        };
        Ok(Self { kind, buffers: Buffers::of(&library) })
    }

    fn read_tables(tables: impl Iterator<Item = *const abi::Strategy>) -> Result<Kind, String> {
        let tables: Vec<_> = tables.take(MAX_ITEMS + 1).collect();
        if tables.len() > MAX_ITEMS {
            return Err(format!(
                "it lists over {MAX_ITEMS} strategies; ringside_strategy must return NULL after the last"
            ));
        }
        // SAFETY: each came from a library's entry point, and is not null.
        let read = tables.into_iter().map(|table| unsafe { read_table(table) });
        Ok(Kind::Tables(read.collect::<Result<_, _>>()?))
    }

    pub(super) fn buffers(&self) -> Buffers {
        self.buffers.clone()
    }

    pub fn strategies(&self) -> Vec<StrategyInfo> {
        match &self.kind {
            Kind::Tables(tables) => tables.iter().map(|(_, info)| info.clone()).collect(),
            Kind::Classic(_) => vec![Classic::info()],
        }
    }

    /// Opens a strategy. `data` must be aligned to 16 bytes.
    pub fn open<'a>(
        self,
        setup: &'a StrategySetup,
        data: Option<&'a [u8]>,
    ) -> Result<Box<dyn OpenStrategy + 'a>, String> {
        match self.kind {
            Kind::Tables(tables) => {
                let (table, _) = tables.get(setup.strategy).ok_or("it no longer lists this strategy")?;
                Ok(Box::new(Instance::open(*table, setup, data)?))
            }
            Kind::Classic(classic) => Ok(Box::new(classic.open(setup))),
        }
    }
}

/// # Safety
/// `table` is what the ABI says that `ringside_strategy` returns.
unsafe fn read_table(table: *const abi::Strategy) -> Result<(abi::Strategy, StrategyInfo), String> {
    // SAFETY: every version of the table starts with these two fields.
    let [version, size] = unsafe { table.cast::<[u32; 2]>().read_unaligned() };
    if version != abi::VERSION {
        return Err(format!(
            "it is built for ABI {version}, and this Ringside loads ABI {}; set `abi` to RINGSIDE_ABI from this release's ringside.h",
            abi::VERSION
        ));
    }
    if (size as usize) < offset_of!(abi::Strategy, end) {
        return Err(format!("a strategy's `size` is {size}; set it to sizeof(RingsideStrategy)"));
    }
    // SAFETY: the table has `size` bytes, and zeroes are valid in every field.
    let table = unsafe { read_prefix(table, size as usize) };
    // SAFETY: its strings are null or valid.
    let [name, game, about] = [table.name, table.game, table.about].map(|string| unsafe { text(string) });
    let lacks_required_field = name.is_empty() || game.is_empty() || table.play.is_none();
    if lacks_required_field {
        return Err("a strategy lacks its `name`, `game` or `play`; all three are required".into());
    }
    let count = table.param_count as usize;
    let lists_params = !table.params.is_null() && table.param_size >= offset_of!(abi::Param, flags);
    let can_read_params = count == 0 || lists_params;
    if count > MAX_ITEMS || !can_read_params {
        return Err(format!(
            "{name:?} declares {count} params; it needs `params` to list at most {MAX_ITEMS}, and `param_size` to be sizeof(RingsideParam)"
        ));
    }
    // SAFETY: the table promises `count` params, `param_size` bytes apart.
    let params = (0..count)
        .map(|index| unsafe { read_param(table.params.byte_add(index * table.param_size), table.param_size) });
    let params: Vec<_> = params.collect();
    if let Some(param) = params.iter().find(|param| param.name.is_empty() || !param.allows(param.default)) {
        return Err(format!(
            "param {:?} of {name:?} needs a name, and a default that is {}",
            param.name,
            param.bounds()
        ));
    }
    if let Some(twice) = params.iter().map(|param| &param.name).duplicates().next() {
        return Err(format!("{name:?} declares two params named {twice:?}; rename one"));
    }
    let interleaves = table.flags & abi::INTERLEAVE != 0;
    let any_reveal = table.flags & abi::ANY_REVEAL != 0;
    // The C header that added `reveal` to the rules also made its table longer, which is how such a library is known.
    let knows_reveal = any_reveal || size as usize > size_of::<abi::Strategy>();
    let game = game.to_lowercase();
    Ok((table, StrategyInfo { name, game, about, interleaves, any_reveal, knows_reveal, classic: false, params }))
}

/// # Safety
/// `param` points at a param of `size` bytes, whose strings are null or valid.
unsafe fn read_param(param: *const abi::Param, size: usize) -> ParamInfo {
    // SAFETY: the caller promises the size, and zeroes are valid in every field.
    let param = unsafe { read_prefix(param, size) };
    // SAFETY: the caller promises the strings.
    let [name, about] = [param.name, param.about].map(|string| unsafe { text(string) });
    // JSON has no infinity.
    let finite = |bound: f64| bound.clamp(f64::MIN, f64::MAX);
    let integer = param.flags & abi::PARAM_INTEGER != 0;
    ParamInfo { name, about, default: param.value, min: finite(param.min), max: finite(param.max), integer }
}

/// Copies a struct of which the plugin knows only the first `size` bytes. The rest are zero.
///
/// # Safety
/// `source` points at `size` readable bytes, and zeroes are valid in every field of `T`.
unsafe fn read_prefix<T>(source: *const T, size: usize) -> T {
    let mut copy = MaybeUninit::<T>::zeroed();
    // SAFETY: the caller's promise.
    unsafe {
        copy.as_mut_ptr().cast::<u8>().copy_from_nonoverlapping(source.cast(), size.min(size_of::<T>()));
        copy.assume_init()
    }
}

/// # Safety
/// `string` is null or ends in a NUL.
unsafe fn text(string: *const c_char) -> String {
    // SAFETY: the caller's promise.
    let string = if string.is_null() { c"" } else { unsafe { CStr::from_ptr(string) } };
    cut_to_limit(string.to_string_lossy().trim())
}
