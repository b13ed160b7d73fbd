//! An FFT's load and store. Which of its types the user's file defines says what it does.

use std::collections::BTreeMap;
use std::path::Path;

use proc_macro2::TokenStream;
use quote::quote;

use crate::Kernel;
use crate::bridge::Function;
use crate::rust::tokens;

pub(crate) const TYPES: [&str; 6] = ["Input", "Loaded", "Stored", "Output", "Extra", "Params"];

/// What a transform takes or gives: the GLSL, whether it is in f64, and its reals.
const NUMBERS: [(&str, bool, u32); 4] =
    [("float", false, 1), ("vec2", false, 2), ("double", true, 1), ("dvec2", true, 2)];

/// The GLSL for each of the [`TYPES`] that the file defines.
pub(crate) struct FftOperator<'a>(pub &'a BTreeMap<String, String>);

impl FftOperator<'_> {
    pub fn check(&self) -> Result<(), String> {
        if !self.has("Loaded") && !self.has("Stored") {
            return Err("define Loaded for a load, Stored for a store, or both".into());
        }
        for (element, number) in [("Input", "Loaded"), ("Output", "Stored")] {
            if self.has(element) && !self.has(number) {
                return Err(format!("{element} is defined, so define {number} too"));
            }
            if self.has(number) && self.number(number).is_none() {
                return Err(format!("{number} must be float, vec2, double or dvec2"));
            }
        }
        match (self.number("Loaded"), self.number("Stored")) {
            (Some((loaded, _)), Some((stored, _))) if loaded != stored => {
                Err("Loaded and Stored must have the same precision".into())
            }
            _ => Ok(()),
        }
    }

    /// Declares what `glsl/fft/custom.glsl` gives the file to call.
    pub fn prototypes(&self) -> String {
        let extra = self.0.get("Extra").map(|ty| format!("{ty} vkp_extra(uint index);\n"));
        "uvec2 vkp_texture_size();\nvec4 vkp_texel(ivec2 at);\n\
         void vkp_write_texel(ivec2 at, vec4 texel);\n"
            .to_owned()
            + &extra.unwrap_or_default()
    }

    pub fn functions(&self) -> Vec<Function> {
        let takes = &["Input", "uvec3", "uint"][usize::from(!self.has("Input"))..];
        let load = Function::new("Loaded", "load", takes).with_params("VKP_LOAD");
        let result = if self.has("Output") { "Output" } else { "void" };
        let store = Function::new(result, "store", &["Stored", "uvec3", "uint"]);
        let all = [("Loaded", load), ("Stored", store.with_params("VKP_STORE"))];
        all.into_iter().filter(|(number, _)| self.has(number)).map(|entry| entry.1).collect()
    }

    /// The first two parameters of its `vkprim::Operator`.
    pub fn signature(&self) -> TokenStream {
        let ty = |name| if self.has(name) { tokens(name) } else { quote!(()) };
        let function = |exists, from, to| {
            let (from, to) = (ty(from), ty(to));
            if self.has(exists) { quote!(fn(#from) -> #to) } else { quote!(()) }
        };
        let (load, store) =
            (function("Loaded", "Input", "Loaded"), function("Stored", "Stored", "Output"));
        quote!(#load, #store)
    }

    /// The variants that can do any pass, as `kernels/fft.rs` of vkprim has them. Cosines, sines and
    /// overlap-save are apart, since a driver takes a third longer over a module that has them.
    pub fn kernels(&self, glsl: &Path) -> Vec<Kernel> {
        let [loaded, stored] = ["Loaded", "Stored"].map(|name| self.number(name));
        let is_double = loaded.or(stored).is_some_and(|(is_double, _)| is_double);
        let form = |(name, round_trip, is_extended): (&str, bool, bool)| {
            let defines = [
                ("VKP_CUSTOM", 1),
                ("STAGES", 5),
                ("GENERALITY", 3),
                ("DOUBLE", is_double.into()),
                ("ROUND_TRIP", round_trip.into()),
                ("SEAMED", (!round_trip).into()),
                ("TRIG", is_extended.into()),
                ("BLOCKS", (is_extended && round_trip).into()),
                ("LOADED_PARTS", loaded.map_or(0, |(_, parts)| parts)),
                ("STORED_PARTS", stored.map_or(0, |(_, parts)| parts)),
            ];
            let kernel = Kernel::new(name, glsl.join("fft/pass.comp"));
            defines.iter().fold(kernel, |kernel, (name, n)| kernel.define(name, &n.to_string()))
        };
        let forms = [
            ("fft_one_way", false, false),
            ("fft_round_trip", true, false),
            ("fft_one_way_extended", false, true),
            ("fft_round_trip_extended", true, true),
        ];
        forms.map(form).into()
    }

    fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    fn number(&self, name: &str) -> Option<(bool, u32)> {
        let glsl = self.0.get(name)?.trim();
        NUMBERS.iter().find(|number| number.0 == glsl).map(|number| (number.1, number.2))
    }
}
