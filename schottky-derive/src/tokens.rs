//! Small questions about, and changes to, the user's own tokens.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use syn::ext::IdentExt;

/// Whether any identifier, at any depth, passes `test`.
pub fn mentions(tokens: &TokenStream, test: &impl Fn(&Ident) -> bool) -> bool {
    tokens.clone().into_iter().any(|token| match token {
        TokenTree::Ident(ident) => test(&ident),
        TokenTree::Group(group) => mentions(&group.stream(), test),
        _ => false,
    })
}

/// Spells out `Self`, for tokens that will stand outside the type's own impls.
pub fn without_self(tokens: TokenStream, replacement: &TokenStream) -> TokenStream {
    let replace = |token| match token {
        TokenTree::Ident(ident) if ident == "Self" => replacement.clone(),
        TokenTree::Group(group) => {
            let mut replaced = Group::new(group.delimiter(), without_self(group.stream(), replacement));
            replaced.set_span(group.span());
            TokenTree::from(replaced).into()
        }
        other => other.into(),
    };
    tokens.into_iter().map(replace).collect()
}

/// A method's name. It points at the user's token, but counts as generated, so that lints leave it alone.
pub fn method(name: &str, origin: Span) -> Ident {
    let span = Span::call_site().located_at(origin);
    match name {
        // These cannot be raw identifiers.
        "crate" | "self" | "super" | "_" => Ident::new(&format!("{name}_"), span),
        _ => Ident::new_raw(name, span),
    }
}

/// `HttpRequest` and `HTTPRequest` are both `http_request`.
pub fn snake_case(ident: &Ident) -> String {
    let letters: Vec<char> = ident.unraw().to_string().chars().collect();
    let mut snake = String::new();
    for (at, letter) in letters.iter().enumerate() {
        let starts_word = at > 0
            && letter.is_uppercase()
            && letters[at - 1] != '_'
            && (!letters[at - 1].is_uppercase() || letters.get(at + 1).is_some_and(|next| next.is_lowercase()));
        if starts_word {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}

/// `tokens` with `'static` for every lifetime, which leaves a type's layout as it is.
pub fn with_static_lifetimes(tokens: &TokenStream) -> TokenStream {
    with_lifetime("static", tokens, &|_| true)
}

/// `tokens` with the lifetime `name` for each one that passes `test`.
pub fn with_lifetime(name: &str, tokens: &TokenStream, test: &impl Fn(&Ident) -> bool) -> TokenStream {
    let mut after_tick = false;
    let replace = |token: TokenTree| {
        let is_tick = matches!(&token, TokenTree::Punct(punct) if punct.as_char() == '\'');
        match (std::mem::replace(&mut after_tick, is_tick), token) {
            (true, TokenTree::Ident(old)) if test(&old) => {
                Ident::new(name, Span::call_site().located_at(old.span())).into()
            }
            (_, TokenTree::Group(group)) => {
                Group::new(group.delimiter(), with_lifetime(name, &group.stream(), test)).into()
            }
            (_, other) => other,
        }
    };
    tokens.clone().into_iter().map(replace).collect()
}

/// A copy of the user's visibility that counts as generated, so that an unused method is not theirs to answer for.
pub fn generated(visibility: &syn::Visibility) -> TokenStream {
    let respan = |mut token: TokenTree| {
        token.set_span(Span::call_site());
        token
    };
    quote::ToTokens::to_token_stream(visibility).into_iter().map(respan).collect()
}

/// The tokens with one space between each two, which neither the user's spacing nor the compiler's version changes.
#[cfg(feature = "row")]
pub fn spelling(tokens: &TokenStream) -> String {
    use proc_macro2::Delimiter;
    let word = |token| match token {
        TokenTree::Group(group) => {
            let inside = spelling(&group.stream());
            match group.delimiter() {
                Delimiter::Parenthesis => format!("({inside})"),
                Delimiter::Bracket => format!("[{inside}]"),
                Delimiter::Brace => format!("{{{inside}}}"),
                Delimiter::None => inside,
            }
        }
        other => other.to_string(),
    };
    tokens.clone().into_iter().map(word).collect::<Vec<_>>().join(" ")
}
